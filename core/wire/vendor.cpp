#include "wire/vendor.h"

#include <fmt/format.h>

namespace ibsh::wire {

FirmwareVersion version_of(const GeneralInfo& info) {
  const auto& [major, minor, sub_minor] = info.full_version;
  // InfiniScale III keeps its software version where later chips have the first dword.
  constexpr std::uint16_t infiniscale3 = 0xb924;
  if (major != 0 && major <= all_ones(16) && info.pci_id != infiniscale3) return {major, minor, sub_minor};
  return {info.short_version[0], info.short_version[1], info.short_version[2]};
}

std::uint32_t cr_space::Modifier::pack() const {
  return (address >> 16U) << 24U | static_cast<unsigned>(mode) << 22U | unsigned{count} << 16U | (address & 0xffffU);
}

cr_space::Modifier cr_space::Modifier::unpack(std::uint32_t word) {
  return {(word >> 24U) << 16U | (word & 0xffffU), static_cast<Mode>(word >> 22U & 3U),
          static_cast<std::uint8_t>(word >> 16U & 0x3fU)};
}

Chip Chip::unpack(std::uint32_t word) {
  return {static_cast<std::uint16_t>(word), static_cast<std::uint8_t>(word >> 16U)};
}

std::span<const ChipModel> chip_models() {
  static constexpr std::array<ChipModel, 14> models{{
      {"InfiniScale IV", 0x1b3, 0xbd36, false},
      {"SwitchX", 0x245, 0xc738, false},
      {"Switch-IB", 0x247, 0xcb20, false},
      {"Switch-IB 2", 0x24b, 0xcf08, false},
      {"Quantum", 0x24d, 0xd2f0, true},
      {"Quantum-2", 0x257, 0xd2f2, true},
      {"Quantum-2", 0x257, 0x1e01, true},  // as a Sequana3 switch reports it
      {"Quantum-3", 0x25b, 0xd2f4, true},
      {"ConnectX-4", 0x209, 0x1013, true},
      {"ConnectX-5", 0x20d, 0x1017, true},
      {"ConnectX-5", 0x20d, 0x1019, true},
      {"ConnectX-6", 0x20f, 0x101b, true},
      {"ConnectX-7", 0x218, 0x1021, true},
      {"ConnectX-8", 0x21e, 0x1023, true},
  }};
  return models;
}

const ChipModel* find_chip_model(std::uint16_t ChipModel::*key, std::uint16_t value) {
  const auto models = chip_models();
  const auto found = std::ranges::find(models, value, key);
  return found == models.end() ? nullptr : &*found;
}

std::string to_string(const Chip& chip) {
  std::string code = fmt::format("{:#x}", chip.hardware_id);
  if (chip.revision.value_or(0) != 0) code += fmt::format(" revision {:#x}", *chip.revision);
  const ChipModel* model = find_chip_model(&ChipModel::hardware_id, chip.hardware_id);
  return model != nullptr ? fmt::format("{} ({})", model->name, code) : code;
}

}  // namespace ibsh::wire
