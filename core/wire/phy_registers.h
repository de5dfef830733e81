#pragma once

// The physical layer of a port: PPCNT has groups of counters, PDDR pages of diagnosis, and PPHCR the histogram's bins.

#include "wire/module_registers.h"

namespace ibsh::wire {

/// How PPCNT and PDDR start. Nothing here sets PPCNT's `clr`, which acts on a read too.
struct PageHead {
  static constexpr std::uint8_t group_mask = 0x3f;
  static constexpr std::uint8_t clears = 0x80;
  static constexpr std::uint8_t in_microwatts = 0x20;

  LocalPortIndex port;
  std::uint8_t group;  ///< PPCNT's
  std::uint8_t flags;
  Bytes<2> reserved;
  std::uint8_t page;  ///< PDDR's
};
static_assert(is_layout<PageHead, 8>);

/// Both have 256 bytes. What is used of them lies in the first block, which takes one MAD.
struct Ppcnt {
  static constexpr std::uint16_t id = 0x5008;
  static constexpr std::string_view name = "PPCNT";
  PageHead head;
  Bytes<212> content;
};

struct Pddr {
  static constexpr std::uint16_t id = 0x5031;
  static constexpr std::string_view name = "PDDR";
  PageHead head;
  Bytes<212> content;
};

/// A rate to one digit: `coefficient` times ten to the minus `magnitude`.
struct StatedBer {
  static constexpr std::uint8_t no_errors = 255;  ///< as the magnitude
  std::uint8_t magnitude;
  std::uint8_t coefficient;  ///< four bits
};

struct PhyStatistics {
  using Register = Ppcnt;
  static constexpr PageHead selector{.group = 0x16};
  static constexpr double seconds_per_up_tick = 0.128;
  struct Stated {
    Be16 other;
    StatedBer ber;
  };

  PageHead head;
  Be64 ms_since_clear;
  Be64 received_bits;
  Be64 symbol_errors;
  Be64 corrected_bits;
  std::array<Be64, 8> lane_errors;
  Stated raw;
  Stated effective;
  Stated symbol;
  std::array<StatedBer, 8> lanes;
  Be64 effective_errors;
  Bytes<16> reserved;
  Be32 up_ticks;  ///< only adapters have it
};
static_assert(is_layout<PhyStatistics, 0xa0> && offsetof(PhyStatistics, effective_errors) == 0x84);

struct PhyEvents {
  using Register = Ppcnt;
  static constexpr PageHead selector{.group = 0x12};

  PageHead head;
  Be64 ms_since_clear;
  Bytes<0xb8> block_counters;
  Be32 link_downs;  ///< that this end did not intend
  Be32 recoveries;  ///< since the link came up
};
static_assert(is_layout<PhyEvents, 0xd0>);

struct FecBins {
  using Register = Ppcnt;
  static constexpr PageHead selector{.group = 0x23};

  PageHead head;
  std::array<Be64, 21> codewords;
};

struct Pphcr {
  static constexpr std::uint16_t id = 0x503e;
  static constexpr std::string_view name = "PPHCR";
  struct Range {
    std::uint8_t reserved0;
    std::uint8_t most;  ///< six bits, as `least`
    std::uint8_t reserved1;
    std::uint8_t least;
  };

  LocalPortIndex port;  ///< the upper four bits of its flags are the kind of histogram: 0 for none
  Bytes<2> reserved0;
  std::uint8_t bin_count;
  Bytes<3> reserved1;
  std::uint8_t most_correctable;
  Bytes<6> reserved2;
  std::array<Range, 19> ranges;
};
static_assert(is_layout<Pphcr, 92>);

/// Bit n of `speeds` is `wire::speeds[n]`, and likewise for `widths`.
struct RateMasks {
  Be16 widths;
  Be16 speeds;
};

struct OperationPage {
  using Register = Pddr;
  static constexpr PageHead selector{.page = 0};
  static constexpr std::uint8_t infiniband = 0x10;
  enum class State : std::uint8_t { disabled = 0, polling = 2, active = 3 };

  PageHead head;
  std::uint8_t reserved0;
  std::uint8_t protocol;
  Bytes<2> reserved1;
  State state;
  std::uint8_t reserved2;
  std::uint8_t ib_state;
  std::uint8_t reserved3;
  RateMasks enabled;
  RateMasks enabled_by_core;
  RateMasks cable;
  RateMasks active;
  Be32 loopback;
  Be16 fec;
  Be16 fec_request;
};
static_assert(is_layout<OperationPage, 0x28>);

struct TroubleshootingPage {
  using Register = Pddr;
  static constexpr PageHead selector{.page = 1};

  PageHead head;
  Bytes<6> reserved0;
  Be16 opcode;
  Bytes<4> reserved1;
  Bytes<184> message;
};
static_assert(is_layout<TroubleshootingPage, 0xcc>);

/// The firmware's digest of a module's memory, in the module's own units but for light. Lanes are the module's.
struct ModulePage {
  using Register = Pddr;
  static constexpr PageHead selector{.flags = PageHead::in_microwatts, .page = 3};
  enum class Type : std::uint8_t { unknown = 0, active_cable = 1, transceiver = 2, copper = 3, unplugged = 4 };
  enum class Identifier : std::uint8_t { qsfp28 = 0, qsfp_plus = 1, qsfp_dd = 6, qsfp_cmis = 7, osfp = 8 };
  // Bits of `monitors`.
  static constexpr std::uint8_t measures_temperature = 1;
  static constexpr std::uint8_t measures_voltage = 2;
  static constexpr std::uint8_t measures_tx = 4;
  static constexpr std::uint8_t measures_rx = 8;
  static constexpr std::uint8_t measures_bias = 16;
  static constexpr unsigned ready_state = 3;
  static constexpr unsigned fault_state = 5;
  struct Alarms {
    Be16 high;
    Be16 low;
  };

  PageHead head;
  std::uint8_t technology;
  Bytes<3> reserved0;
  std::uint8_t type_vendor;  ///< `Type` in the upper four bits
  std::uint8_t length;
  Identifier identifier;
  Bytes<13> reserved1;
  Bytes<16> vendor;
  Bytes<16> part;
  Bytes<4> revision;  ///< padded on the left with zeros
  Be32 firmware;
  Bytes<16> serial;
  Be16 temperature;
  Be16 voltage;
  std::array<Be16, 8> rx_power;
  std::array<Be16, 8> tx_power;
  std::array<Be16, 8> bias;
  Alarms temperature_alarms;
  Alarms voltage_alarms;
  Alarms rx_alarms;
  Alarms tx_alarms;
  Alarms bias_alarms;
  std::uint8_t state;  ///< in the upper three bits
  Bytes<5> reserved2;
  std::uint8_t bias_scale;  ///< in bits 3 and 2
  Bytes<3> reserved3;
  std::uint8_t monitors;
  Bytes<17> reserved4;
  Bytes<8> date_code;
};
static_assert(is_layout<ModulePage, 0xc0> && offsetof(ModulePage, state) == 0x9c &&
              offsetof(ModulePage, bias_scale) == 0xa2 && offsetof(ModulePage, monitors) == 0xa6);

struct LinkDownPage {
  using Register = Pddr;
  static constexpr PageHead selector{.page = 6};
  static constexpr std::uint8_t peer_offset = 100;  ///< in `verdict`, for a reason of the peer's

  PageHead head;
  Bytes<3> reserved0;
  std::uint8_t intent_blame;  ///< four bits each
  Bytes<3> reserved1;
  std::uint8_t local_reason;
  Bytes<3> reserved2;
  std::uint8_t remote_reason;
  Bytes<3> reserved3;
  std::uint8_t verdict;
};
static_assert(is_layout<LinkDownPage, 0x18>);

/// Latched, so reading them may clear them. Most bytes have a bit for each of the module's lanes.
struct ModuleFlagsPage {
  using Register = Pddr;
  static constexpr PageHead selector{.page = 9};
  static constexpr std::uint8_t firmware_faults = 0xc0;
  struct Levels {
    std::uint8_t high_alarm;
    std::uint8_t low_alarm;
    std::uint8_t high_warning;
    std::uint8_t low_warning;
  };

  PageHead head;
  std::uint8_t temperature_voltage;  ///< four bits each, of which the lower two are the alarms
  std::uint8_t faults;
  Bytes<2> reserved0;
  std::uint8_t tx_fault;
  Bytes<3> tx_signal;
  Levels tx_power;
  Levels bias;
  std::uint8_t rx_loss;
  Bytes<3> reserved1;
  Levels rx_power;
};
static_assert(is_layout<ModuleFlagsPage, 0x20>);

}  // namespace ibsh::wire
