#include "firmware/boot_image.h"

namespace ibsh::firmware {

using namespace wire;
using engine::Task;
using mgmt::RegisterClient;

Task<bool> manages_updates(const RegisterClient& registers, const mgmt::Identity& identity) {
  const ChipModel* model = find_chip_model(&ChipModel::pci_id, identity.pci_id);
  if (model != nullptr && !model->manages_updates) co_return false;
  // The list ends within what an SMP carries.
  const mgmt::RegisterReply reply = co_await registers.access(RegisterMethod::read, Mcam{}, smp_register_room);
  if (reply.is_unsupported()) co_return false;
  reply.require(Mcam::name);
  co_return std::ranges::all_of(update_registers,
                                [list = reply.as<Mcam>()](std::uint16_t id) { return list.lists(id); });
}

Task<BootImage> read_boot_image(const RegisterClient& registers, std::uint16_t first) {
  constexpr unsigned most_components = 64;
  BootImage boot{first};
  Mcqs status = co_await registers.read(Mcqs{.component = first});
  while (status.kind != Mcqs::boot_image) {
    if ((status.flags & Mcqs::last_flag) != 0 || ++boot.component >= most_components)
      fail(ErrorKind::status, "it lists no boot image among its components");
    status = co_await registers.read(Mcqs{.component = boot.component});
  }
  boot.is_pending = status.state() == ComponentState::active_after_reset;
  using Query = Mcqi<ComponentVersion>;
  if (!boot.is_pending || registers.room(RegisterMethod::read) < sizeof(Query)) co_return boot;
  const Query answer = co_await registers.read(Query{.flags = Query::pending_flag, .component = boot.component});
  const std::uint32_t number = answer.info.number;
  if (answer.info.text_length > 0) {
    boot.pending_version = try_parse_firmware_version(text_in(answer.info.text).substr(0, answer.info.text_length));
  } else if (number != 0) {
    boot.pending_version = {number >> 24U, number >> 16U & 0xffU, number & 0xffffU};
  }
  co_return boot;
}

Task<Chip> read_chip(engine::Engine& engine, Lid lid, const RegisterClient& registers) {
  const engine::Reply reply = co_await ask(engine, mgmt::read_cr_dword(lid, cr_space::chip_address));
  const std::uint32_t word = reply.ok() ? reply.attribute<Be32>().value() : 0;
  if (word != 0 && word != cr_space::locked) co_return Chip::unpack(word);
  const Mgir general = co_await registers.read(Mgir{});
  co_return Chip{general.hardware_id};
}

}  // namespace ibsh::firmware
