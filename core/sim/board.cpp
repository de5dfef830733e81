#include "sim/board.h"

#include <utility>

#include "base/error.h"
#include "image/image.h"
#include "image/made_up.h"

namespace ibsh::sim {
namespace {

constexpr std::uint16_t quantum = 0x24d;
constexpr std::uint16_t connectx6 = 0x20f;
constexpr std::uint16_t infiniscale4 = 0x1b3;
constexpr std::size_t legacy_flash_size = 0x200000;

/// It runs the first sound image in its flash. Without one a real device would be dead; this one stays as it was.
void boot_from(Board& board) {
  for (const std::size_t slot : {std::size_t{0}, Board::slot_size}) {
    std::vector<std::uint8_t> content(board.flash().extent(slot, Board::slot_size));
    board.flash().read(slot, content);
    try {
      board.version = image::parse(content, image::Scope::without_device_data).version;
      board.boot_slot = slot;
      return;
    } catch (const Error&) {
      continue;
    }
  }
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
      hardware_id(is_switch ? quantum : connectx6),
      environment(is_switch) {
  const wire::ChipModel* model = wire::find_chip_model(&wire::ChipModel::pci_id, pci_id);
  if (model == nullptr) return;
  hardware_id = model->hardware_id;
  if (!model->manages_updates) generation = Generation::raw_flash;
  if (hardware_id != infiniscale4) return;
  generation = Generation::legacy;
  psid = "MT_0C20110003";
  version = {7, 4, 0};
}

Memory& Board::flash() {
  if (flash_) return *flash_;
  flash_.emplace(Memory::Kind::nor_flash, generation == Generation::legacy ? legacy_flash_size : 2 * slot_size);
  flash_->write(
      0,
      std::span<const std::uint8_t>(image::make_up({psid, version, hardware_id})).first(image::Recipe::smallest_size));
  return *flash_;
}

void Board::write(Memory& memory, std::size_t address, std::span<const std::uint8_t> data) {
  if (!strikes(forgotten_write)) memory.write(address, data);
}

std::uint32_t Board::uptime(transport::Time now) const {
  return static_cast<std::uint32_t>(std::chrono::floor<std::chrono::seconds>(now - booted_at).count());
}

void Board::restart(transport::Time now) {
  pending_version.reset();
  if (flash_ && generation != Generation::legacy) boot_from(*this);
  booted_at = now;
  update = {};
  is_flash_open = false;
  bank = 0;
}

}  // namespace ibsh::sim
