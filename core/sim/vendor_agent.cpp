#include "base/text.h"
#include "sim/vendor_agents.h"

namespace ibsh::sim {
namespace {

using namespace wire;

GeneralInfo general_info(const Device& device, transport::Time now) {
  const Board& board = device.board;
  const auto low_byte = [](std::uint32_t number) { return static_cast<std::uint8_t>(number); };
  GeneralInfo info{
      .pci_id = device.node_info.device_id, .uptime = board.uptime(now), .month = 1, .day = 1, .year = 0x2020};
  info.short_version = {low_byte(board.version.major), low_byte(board.version.minor),
                        low_byte(board.version.sub_minor)};
  store(info.psid, 0, bytes_in(board.psid));
  if (board.generation == Board::Generation::legacy) return info;
  info.full_version = {board.version.major, board.version.minor, board.version.sub_minor};
  info.capability_mask = GeneralInfo::has_register_access | GeneralInfo::can_reset_managed;
  return info;
}

/// Lets an agent work on the MAD's data as its own layout.
template <class Layout, class Subject>
std::uint16_t answer_as(std::uint16_t (*agent)(Subject&, const Arrival&, Layout&), Subject& subject,
                        const Arrival& arrival, Mad& mad) {
  auto layout = recast<Layout>(mad.body);
  const std::uint16_t result = agent(subject, arrival, layout);
  mad.body = recast<VendorData>(layout);
  return result;
}

std::uint16_t answer_own_class(Network& network, const Arrival& arrival, Mad& mad) {
  Device& device = network.device(arrival.at.node);
  const auto port = static_cast<ExternalPort>(arrival.modifier);
  const auto flash_command = static_cast<FlashCommand>(arrival.attribute_id);
  if (flash_command >= FlashCommand::open && flash_command <= FlashCommand::erase)
    return answer_as(answer_flash, device.board, arrival, mad);
  if (arrival.attribute_id == external_port_id && (port == ExternalPort::i2c1 || port == ExternalPort::i2c2))
    return answer_as(answer_i2c, device.board, arrival, mad);
  switch (arrival.attribute_id) {
    case ClassPortInfo::id:
    case GeneralInfo::id:
      if (arrival.is_set) return status::unsupported_attribute;
      mad.body = arrival.attribute_id == GeneralInfo::id ? recast<VendorData>(general_info(device, arrival.now))
                                                         : recast<VendorData>(ClassPortInfo{1, 1});
      return status::ok;
    case software_reset_id:
      if (!arrival.is_set || !device.is_switch()) return status::unsupported_attribute;
      network.restart_at(arrival.at.node, arrival.now + std::chrono::seconds(arrival.modifier & 0xffU));
      return status::ok;
    case RegisterTlvs::id: return answer_register_tlvs(device, arrival, mad.body);
    case RegisterBlock::id: return answer_as(answer_register_block, device, arrival, mad);
    default: return answer_peripheral(device, arrival, mad);
  }
}

}  // namespace

bool is_vendor_mad(const MadHeader& header) {
  if (is_smp(header.mad_class))
    return header.attribute_id >= 0xff00 && header.attribute_id != MlnxExtPortInfo::id &&
           header.attribute_id != ArInfo::id;
  return has_vendor_key(header.mad_class) || header.mad_class == MadClass::baseboard;
}

std::uint16_t answer_vendor(Network& network, const Arrival& arrival, Mad& mad) {
  Device& device = network.device(arrival.at.node);
  if (mad.header.mad_class == MadClass::vendor) return answer_own_class(network, arrival, mad);
  if (is_smp(mad.header.mad_class) && arrival.attribute_id == RegisterTlvs::id)
    return answer_register_tlvs(device, arrival, writable_bytes_of(mad).subspan(offsetof(Smp, data), sizeof(SmpData)));
  return answer_peripheral(device, arrival, mad);
}

}  // namespace ibsh::sim
