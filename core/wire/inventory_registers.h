#pragma once

// What a switch is made of, beside its label.

#include "wire/layout.h"

namespace ibsh::wire {

/// How many cages and gearboxes a board or a line card has.
struct Mgpir {
  static constexpr std::uint16_t id = 0x9100;
  static constexpr std::string_view name = "MGPIR";
  std::uint8_t slot_and_device_type;
  std::uint8_t devices_per_flash;
  std::uint8_t reserved0;
  std::uint8_t devices;
  Bytes<2> reserved1;
  std::uint8_t slots;
  std::uint8_t modules;
  Bytes<152> reserved2;
};
static_assert(is_layout<Mgpir, 0xa0>);

/// The version of one of the board's CPLDs.
struct Msci {
  static constexpr std::uint16_t id = 0x902a;
  static constexpr std::string_view name = "MSCI";
  Bytes<3> reserved0;
  std::uint8_t index;
  Be32 version;
  Bytes<4> reserved1;
};
static_assert(is_layout<Msci, 0xc>);

/// A switch's port 0.
struct Spzr {
  static constexpr std::uint16_t id = 0x6002;
  static constexpr std::string_view name = "SPZR";
  std::uint8_t partition;
  Bytes<3> flags;
  Be32 capability_mask;
  Be64 system_guid;
  Be64 port_guid;
  Be64 node_guid;
  Bytes<16> reserved0;
  Bytes<64> description;
};
static_assert(is_layout<Spzr, 0x70>);

}  // namespace ibsh::wire
