#pragma once

#include <optional>
#include <string_view>

#include "wire/mad.h"

namespace ibsh::wire {

struct PortCounters {
  static constexpr std::uint16_t id = 0x0012;
  std::uint8_t reserved1;
  std::uint8_t port_select;
  Be16 counter_select;
  Be16 symbol_errors;
  std::uint8_t link_error_recovery;
  std::uint8_t link_downed;
  Be16 rcv_errors;
  Be16 rcv_remote_physical_errors;
  Be16 rcv_switch_relay_errors;
  Be16 xmit_discards;
  std::uint8_t xmit_constraint_errors;
  std::uint8_t rcv_constraint_errors;
  std::uint8_t counter_select2;
  std::uint8_t integrity_and_overrun_errors;
  Be16 qp1_dropped;
  Be16 vl15_dropped;
  Be32 xmit_data;
  Be32 rcv_data;
  Be32 xmit_packets;
  Be32 rcv_packets;
  Be32 xmit_wait;
  Bytes<148> reserved2;
};
static_assert(is_layout<PortCounters, sizeof(PmaData)>);

struct PortCountersExtended {
  static constexpr std::uint16_t id = 0x001d;
  std::uint8_t reserved1;
  std::uint8_t port_select;
  Be16 counter_select;
  Be32 counter_select2;
  Be64 xmit_data;
  Be64 rcv_data;
  Be64 xmit_packets;
  Be64 rcv_packets;
  Be64 unicast_xmit_packets;
  Be64 unicast_rcv_packets;
  Be64 multicast_xmit_packets;
  Be64 multicast_rcv_packets;
  Be64 symbol_errors;
  Be64 link_error_recovery;
  Be64 link_downed;
  Be64 rcv_errors;
  Be64 rcv_remote_physical_errors;
  Be64 rcv_switch_relay_errors;
  Be64 xmit_discards;
  Be64 xmit_constraint_errors;
  Be64 rcv_constraint_errors;
  Be64 local_link_integrity_errors;
  Be64 excessive_buffer_overruns;
  Be64 vl15_dropped;
  Be64 xmit_wait;
  Be64 qp1_dropped;
  Bytes<8> reserved2;
};
static_assert(is_layout<PortCountersExtended, sizeof(PmaData)>);

/// What a PMA says it has, from its ClassPortInfo.
struct PmaCapabilities {
  static constexpr std::uint16_t extended = 1U << 9U;
  static constexpr std::uint16_t extended_without_casts = 1U << 10U;
  static constexpr std::uint16_t xmit_wait = 1U << 12U;
  static constexpr std::uint16_t qp1_dropped = 1U << 15U;
  static constexpr std::uint32_t extended_errors = 1U << 1U;  ///< in `mask2`

  std::uint16_t mask = 0;
  std::uint32_t mask2 = 0;

  bool has_extended() const { return (mask & (extended | extended_without_casts)) != 0; }
};

/// One counter, and where the two attributes keep it.
struct Counter {
  enum class Kind : std::uint8_t { error, wait, data, packets, cast_packets };

  /// A counter's bits, and the bit that selects it for clearing: CounterSelect, then CounterSelect2 from bit 16.
  struct Place {
    BitSpan bits;
    unsigned select_bit;
  };

  std::string_view name;       ///< the key in results
  std::string_view spec_name;  ///< as perfquery prints it
  Kind kind;
  std::optional<Place> narrow;  ///< in PortCounters
  Place wide;                   ///< in PortCountersExtended
  std::uint16_t needs = 0;      ///< a capability without which the device does not count it

  bool is_offered_narrow(PmaCapabilities capabilities) const;
  bool is_offered_wide(PmaCapabilities capabilities) const;
};

constexpr std::size_t counter_count = 22;
/// Data counters count units of this many bytes.
constexpr std::uint64_t bytes_per_data_unit = 4;

const std::array<Counter, counter_count>& counters();

/// The place in `counters()` of the one with this name or specification name. Fails if there is none.
std::size_t counter_index(std::string_view name);

}  // namespace ibsh::wire
