#include "sim/board.h"

#include <utility>

#include "base/error.h"
#include "image/forms.h"
#include "image/made_up.h"

namespace ibsh::sim {
namespace {

namespace chip = wire::chip;

constexpr std::uint16_t connectx6 = 0x20f;
constexpr std::uint16_t infiniscale4 = 0x1b3;

/// What chips ship with, where that is not what a Quantum or a ConnectX-6 has.
struct Shipped {
  std::uint16_t hardware_id = 0;
  std::string_view psid;
  FirmwareVersion version;
};

constexpr std::array<Shipped, 3> shipped{{{infiniscale4, "MT_0C20110003", {7, 4, 0}},
                                          {chip::switch_ib, "MT_1870110032", {11, 2008, 1000}},
                                          {chip::switch_ib2, "MT_2630110032", {15, 2008, 1000}}}};

std::size_t flash_size_of(const Board& board) {
  if (board.generation == Board::Generation::legacy) return 0x200000;
  return board.generation == Board::Generation::raw_flash ? 0x1000000 : 0x2000000;
}

}  // namespace

bool strikes(std::optional<Trigger>& trigger) {
  if (!trigger) return false;
  if (trigger->spared > 0) {
    --trigger->spared;
    return false;
  }
  if (!trigger->is_lasting) trigger.reset();
  return true;
}

Board::Board(std::uint16_t pci_id, bool is_switch)
    : psid(is_switch ? "MT_0000000063" : "MT_0000000222"),
      version(is_switch ? FirmwareVersion{27, 2008, 1000} : FirmwareVersion{20, 31, 1014}),
      hardware_id(is_switch ? chip::quantum : connectx6),
      environment(is_switch) {
  const wire::ChipModel* model = wire::find_chip_model(&wire::ChipModel::pci_id, pci_id);
  if (model == nullptr) return;
  hardware_id = model->hardware_id;
  if (!model->manages_updates) generation = Generation::raw_flash;
  if (hardware_id == infiniscale4) generation = Generation::legacy;
  traits.is_secured = image::is_shipped_encrypted(hardware_id);
  const auto* own = std::ranges::find(shipped, hardware_id, &Shipped::hardware_id);
  if (own == shipped.end()) return;
  psid = own->psid;
  version = own->version;
}

Memory& Board::flash() {
  if (flash_) return *flash_;
  flash_.emplace(Memory::Kind::nor_flash, flash_size_of(*this));
  for (const auto& [address, bytes] : image::factory_flash({psid, version, hardware_id}, guid, flash_->size()))
    flash_->write(address, bytes);
  return *flash_;
}

std::optional<std::size_t> Board::first_magic() {
  for (const std::size_t address : image::boot_addresses(flash().size())) {
    wire::Bytes<sizeof(image::Signature)> start{};
    flash().read(address, start);
    if (image::has_magic(start)) return address;
  }
  return std::nullopt;
}

std::optional<FirmwareVersion> Board::version_at(std::size_t slot) {
  image::Content content(flash().extent(slot, image::room_for(hardware_id)));
  flash().read(slot, content);
  wire::store(content, 0, bytes_of(image::fs4_magic[0]));
  try {
    return image::parse(content, image::Scope::without_device_data).version;
  } catch (const Error&) {
    return std::nullopt;
  }
}

void Board::write(Memory& memory, std::size_t address, std::span<const std::uint8_t> data) {
  if (!strikes(forgotten_write)) memory.write(address, data);
}

std::uint32_t Board::uptime(transport::Time now) const {
  return static_cast<std::uint32_t>(std::chrono::floor<std::chrono::seconds>(now - booted_at).count());
}

void Board::restart(transport::Time now) {
  pending_version.reset();
  if (flash_ && generation != Generation::legacy) {
    // Without a sound image a real device would be dead. This one still answers, with the version 0.0.0.
    running_slot = boot_pointer ? *boot_pointer : first_magic().value_or(0);
    version = (boot_pointer || first_magic() ? version_at(running_slot) : std::nullopt).value_or(FirmwareVersion{});
  }
  boot_pointer = running_slot;
  booted_at = now;
  update = {};
  is_flash_open = false;
  bank = 0;
}

}  // namespace ibsh::sim
