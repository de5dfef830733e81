#include "firmware/boot_image.h"

#include "firmware/flash_layout.h"

namespace ibsh::firmware {

using namespace wire;
using engine::Task;
using mgmt::RegisterClient;

namespace {

/// None if the device tells none.
Task<std::optional<FirmwareVersion>> read_version(const RegisterClient& registers, std::uint16_t component,
                                                  bool of_pending) {
  using Query = Mcqi<ComponentVersion>;
  const Query query{.flags = of_pending ? Query::pending_flag : std::uint16_t{0}, .component = component};
  const mgmt::RegisterReply reply = co_await registers.access(RegisterMethod::read, query);
  if (!reply.mad.ok()) reply.require(Query::name);
  const ComponentVersion info = reply.as<Query>().info;
  const auto text = try_parse_firmware_version(text_in(info.text).substr(0, info.text_length));
  // A switch's version is the text, since the number has no room for it. An adapter's text only names the product.
  const std::uint32_t number = info.number;
  if (number == 0 || (text && text->minor > all_ones(8))) co_return text;
  co_return FirmwareVersion{number >> 24U, number >> 16U & 0xffU, number & 0xffffU};
}

}  // namespace

Task<bool> manages_updates(const RegisterClient& registers, const mgmt::Identity& identity) {
  const ChipModel* model = find_chip_model(&ChipModel::pci_id, identity.pci_id);
  if (model != nullptr && !model->manages_updates) co_return false;
  const mgmt::RegisterReply reply = co_await registers.access(RegisterMethod::read, Mcam{});
  if (reply.is_unsupported()) co_return false;
  reply.require(Mcam::name);
  co_return std::ranges::all_of(update_registers,
                                [list = reply.as<Mcam>()](std::uint16_t id) { return list.lists(id); });
}

Task<BootImage> read_boot_image(const RegisterClient& registers, std::uint16_t first) {
  const RegisterClient patient = registers.for_update();
  constexpr unsigned most_components = 64;
  BootImage boot{first};
  Mcqs status = co_await patient.read(Mcqs{.component = first});
  while (status.kind != Mcqs::boot_image) {
    if ((status.flags & Mcqs::last_flag) != 0 || ++boot.component >= most_components)
      fail(ErrorKind::status, "it lists no boot image among its components");
    status = co_await patient.read(Mcqs{.component = boot.component});
  }
  boot.state = status.state();
  boot.is_pending = boot.state == ComponentState::active_after_reset;
  boot.pending_version = co_await read_version(patient, boot.component, true);
  if (boot.is_pending || !boot.pending_version) co_return boot;
  // Linux goes by the state, and mstflint by the version alone.
  const auto running = co_await read_version(patient, boot.component, false);
  boot.is_pending = boot.pending_version != running && boot.pending_version != FirmwareVersion{};
  if (!boot.is_pending) boot.pending_version.reset();
  co_return boot;
}

Task<Chip> read_chip(engine::Engine& engine, Lid lid, const RegisterClient& registers) {
  const engine::Reply reply = co_await ask(engine, mgmt::read_cr_dword(lid, cr_space::chip_address));
  const std::uint32_t word = reply.ok() ? reply.attribute<Be32>().value() : 0;
  if (word != 0 && word != cr_space::locked) co_return Chip::unpack(word);
  const Mgir general = co_await registers.read(Mgir{});
  co_return Chip{general.hardware_id};
}

Task<std::optional<std::string>> read_pending_version(const RegisterClient& registers, const mgmt::Identity& identity) {
  const bool is_managed = co_await manages_updates(registers, identity);
  const std::optional<FirmwareVersion> in_flash = co_await read_next_version(registers);
  // The firmware does not notice what is written to its flash directly.
  if (in_flash && in_flash != identity.version) co_return to_string(*in_flash);
  if (!is_managed && !in_flash) co_return std::nullopt;
  BootImage boot;
  if (is_managed) boot = co_await read_boot_image(registers);
  if (in_flash && boot.pending_version != in_flash) co_return "";
  if (boot.pending_version) co_return to_string(*boot.pending_version);
  co_return boot.is_pending ? std::nullopt : std::optional<std::string>("");
}

Task<bool> has_register(const RegisterClient& registers, std::uint16_t id) {
  const mgmt::RegisterReply reply = co_await registers.access(RegisterMethod::read, Mcam{.groups = Mcam::group_of(id)});
  if (!reply.mad.ok()) reply.require(Mcam::name);
  co_return reply.as<Mcam>().lists(id);
}

Task<> fail_explaining_secured(const RegisterClient& registers, Error failure, std::string_view used) {
  if (!is_refusal(failure)) throw failure;
  const mgmt::RegisterReply reply = co_await registers.access(RegisterMethod::read, Mgir{});
  if (!reply.as<Mgir>().is_secured()) throw failure;
  fail(ErrorKind::refused,
       "its firmware is secured, which forbids that its flash be {} ({}). Keep the vendor's image of each version "
       "instead: `ib fw burn` with -force goes back to one",
       used, failure.what());
}

}  // namespace ibsh::firmware
