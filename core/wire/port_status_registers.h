#pragma once

// What mlxlink asks of a port before it shows anything. Only the simulator uses these, and only their starts.

#include "wire/phy_registers.h"

namespace ibsh::wire {

struct Paos {
  static constexpr std::uint16_t id = 0x5006;
  static constexpr std::uint8_t up = 1;
  static constexpr std::uint8_t down = 2;
  LocalPortIndex port;  ///< its last four bits are the state that was asked for
  std::uint8_t state;
};

struct Ptys {
  static constexpr std::uint16_t id = 0x5004;
  LocalPortIndex port;
  std::uint8_t protocols;
  Bytes<12> reserved0;
  RateMasks supported;
  Bytes<8> reserved1;
  RateMasks enabled;
  Bytes<8> reserved2;
  RateMasks active;
};
static_assert(is_layout<Ptys, 0x2c>);

struct Sltp {
  static constexpr std::uint16_t id = 0x5027;
  static constexpr std::uint8_t serdes_16nm = 3;
  LocalPortIndex port;  ///< the lower four bits of its flags are the kind of SerDes
};

struct Pmaos {
  static constexpr std::uint16_t id = 0x5012;
  static constexpr std::uint8_t enabled = 1;
  static constexpr std::uint8_t plugged = 1;
  static constexpr std::uint8_t unplugged = 2;
  std::uint8_t slot;
  std::uint8_t module_index;
  std::uint8_t admin_state;
  std::uint8_t state;
};

/// The group of PPCNT that repeats PortCounters.
struct IbCountersGroup {
  static constexpr PageHead selector{.group = 0x20};
  PageHead head;
  Be16 symbol_errors;
  std::uint8_t link_error_recovery;
  std::uint8_t link_downed;
};
static_assert(is_layout<IbCountersGroup, 12>);

/// PPAOS and PMPT, which are zero unless the port or its module sends test patterns.
constexpr std::array<std::uint16_t, 2> test_mode_registers{0x5040, 0x5064};

}  // namespace ibsh::wire
