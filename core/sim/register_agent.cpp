#include "base/text.h"
#include "image/made_up.h"
#include "sim/vendor_agents.h"

namespace ibsh::sim {
namespace {

using namespace wire;

Mgir general_register(const Device& device, transport::Time now) {
  const Board& board = device.board;
  Mgir info{.pci_id = device.node_info.device_id,
            .ports = device.node_info.num_ports,
            .hardware_id = board.hardware_id,
            .uptime = board.uptime(now),
            .security = board.traits.is_secured ? std::uint8_t{Mgir::secured | Mgir::signed_firmware} : std::uint8_t{0},
            .version = {board.version.major, board.version.minor, board.version.sub_minor},
            .boot_security = image::is_shipped_encrypted(board.hardware_id) ? Mgir::encrypted : std::uint8_t{0}};
  store(info.psid, 0, bytes_in(board.psid));
  return info;
}

RegisterStatus list_registers(const Device& device, const RegisterAccess& access) {
  if (access.is_write) return RegisterStatus::unsupported_method;
  if (access.bytes.size() < sizeof(Mcam)) return RegisterStatus::too_short;
  std::vector<std::uint16_t> ids = environment_registers(device);
  ids.insert(ids.end(), {Mgir::id, Mcam::id, Mfpa::id, Mfba::id, Mfbe::id});
  if (device.board.generation == Board::Generation::managed) {
    std::ranges::copy(update_registers, std::back_inserter(ids));
    ids.push_back(Mirc::id);
  }
  Mcam list{.groups = access.request<Mcam>().groups};
  for (const std::uint16_t id : ids) {
    if (Mcam::group_of(id) == (list.groups & 0xffU)) Mcam::bit_of(id).set(list.registers, 1);
  }
  return access.reply(list);
}

RegisterStatus answer_register(Device& device, const RegisterAccess& access) {
  if (device.board.environment.recorded.contains(access.id)) return answer_environment_register(device, access);
  switch (access.id) {
    case Mgir::id:
      return access.is_write ? RegisterStatus::unsupported_method : access.reply(general_register(device, access.now));
    case Mcam::id: return list_registers(device, access);
    case Mfpa::id:
    case Mfba::id:
    case Mfbe::id: return answer_flash_register(device.board, access);
    case Mcqs::id:
    case Mcqi<ComponentLimits>::id:
    case Mirc::id:
    case Mcc::id:
    case Mcda::id: return answer_update_register(device.board, access);
    default: return answer_environment_register(device, access);
  }
}

}  // namespace

std::uint16_t answer_register_tlvs(Device& device, const Arrival& arrival, std::span<std::uint8_t> data) {
  if (device.board.generation == Board::Generation::legacy || !arrival.is_set) return status::unsupported_attribute;
  auto tlvs = load<RegisterTlvs>(data);
  const auto content = data.subspan(sizeof(RegisterTlvs));
  RegisterStatus result = RegisterStatus::unknown_tlv;
  if (tlvs.method() != RegisterMethod::read && tlvs.method() != RegisterMethod::write) {
    result = RegisterStatus::unsupported_method;
  } else if (tlvs.operation_type_length == RegisterTlvs::operation_tlv && tlvs.size() <= content.size()) {
    result = answer_register(
        device, {tlvs.register_id, tlvs.method() == RegisterMethod::write, content.first(tlvs.size()), arrival.now});
  }
  tlvs.status = static_cast<std::uint8_t>(result);
  tlvs.reply_method |= RegisterTlvs::reply_flag;
  store(data, 0, bytes_of(tlvs));
  return status::ok;
}

std::uint16_t answer_register_block(Device& device, const Arrival& arrival, RegisterBlock& block) {
  if (device.board.generation == Board::Generation::legacy || arrival.is_set) return status::unsupported_attribute;
  if (block.number >= RegisterBlock::most_blocks) return status::bad_value;
  // Every register here ends within the first block.
  if (block.number > 0) {
    block.data = {};
    return status::ok;
  }
  const RegisterStatus result =
      answer_register(device, {static_cast<std::uint16_t>(arrival.modifier), false, block.data, arrival.now});
  if (result == RegisterStatus::unsupported_register) return RegisterBlock::unsupported_register;
  return result == RegisterStatus::ok ? status::ok : status::bad_value;
}

}  // namespace ibsh::sim
