#pragma once

#include "sim/memory.h"
#include "wire/vendor.h"

namespace ibsh::sim {

/// What was written to a device's buses and pins. An adapter has only the configuration space.
struct Peripherals {
  static constexpr std::size_t cpu_bus_size = 0x10000000;
  static constexpr std::size_t vpd_size = 0x200;

  Memory cpu_bus{Memory::Kind::eeprom, cpu_bus_size};
  std::uint64_t gpio = 0;
  wire::Mirror mirror{};
  std::map<std::uint32_t, std::uint32_t> cr_space;
  std::map<std::uint8_t, Memory> vpd;  ///< by selector, from its first use
};

}  // namespace ibsh::sim
