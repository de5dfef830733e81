#pragma once

// From an InfiniBand port to its cable: PLIB names the chip's own "local" port, PMLP that port's module and lanes, and
// MCIA reads the module's memory.

#include "wire/layout.h"

namespace ibsh::wire {

/// The first three bytes of a port's register.
struct LocalPortIndex {
  std::uint8_t flags;
  std::uint8_t low;
  std::uint8_t high_and_more;

  static LocalPortIndex of(unsigned number) {
    return {0, static_cast<std::uint8_t>(number), static_cast<std::uint8_t>(number >> 8U << 4U)};
  }
  /// Some registers take the InfiniBand port's number in place of the chip's own.
  static LocalPortIndex of_ib_port(unsigned number) {
    LocalPortIndex index = of(number);
    index.high_and_more |= 0x40U;
    return index;
  }
  bool is_ib_port() const { return high_and_more >> 6U == 1; }
  unsigned number() const { return (high_and_more >> 4U & 3U) << 8U | low; }
};

struct Plib {
  static constexpr std::uint16_t id = 0x500a;
  static constexpr std::string_view name = "PLIB";
  LocalPortIndex local_port;
  std::uint8_t ib_port_low;
  Bytes<12> reserved;

  unsigned ib_port() const { return (local_port.high_and_more & 3U) << 8U | ib_port_low; }
};
static_assert(is_layout<Plib, 0x10>);

struct Pmlp {
  static constexpr std::uint16_t id = 0x5002;
  static constexpr std::string_view name = "PMLP";
  /// Without this flag, `tx_lane` holds for both directions.
  static constexpr std::uint8_t separate_rx = 0x80;
  struct Lane {
    std::uint8_t rx_lane;
    std::uint8_t tx_lane;
    std::uint8_t slot;
    std::uint8_t module_index;
  };
  LocalPortIndex local_port;
  std::uint8_t width;  ///< 0 if the port has no lanes
  std::array<Lane, 8> lanes;
  Bytes<28> reserved;
};
static_assert(is_layout<Pmlp, 0x40>);

struct Mcia {
  static constexpr std::uint16_t id = 0x9014;
  static constexpr std::string_view name = "MCIA";
  static constexpr std::uint8_t module_address = 0x50;
  /// All that older firmware moves at once.
  static constexpr std::size_t safe_size = 48;
  enum class Status : std::uint8_t {
    good = 0,
    no_eeprom = 1,
    unsupported = 2,
    absent = 3,
    i2c_error = 9,
    disabled = 0x10
  };

  std::uint8_t lock;
  std::uint8_t module_index;
  std::uint8_t slot;  ///< in the upper four bits
  Status status;
  std::uint8_t i2c_address;
  std::uint8_t page;
  Be16 offset;
  Be16 bank;
  Be16 size;
  Be32 password;
  Bytes<128> data;
  Be32 password_high;
};
static_assert(is_layout<Mcia, 0x94>);

}  // namespace ibsh::wire
