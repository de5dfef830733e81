#pragma once

// The optional counters that split a port's discards and receive errors by their cause.

#include <string_view>

#include "wire/mad.h"

namespace ibsh::wire {

/// PortRcvErrorDetails and PortXmitDiscardDetails, which has only the first four counts.
struct PortDetails {
  static constexpr std::uint16_t rcv_errors_id = 0x0015;
  static constexpr std::uint16_t xmit_discards_id = 0x0016;
  std::uint8_t reserved1;
  std::uint8_t port_select;
  Be16 counter_select;  ///< a bit for each count, to clear it
  std::array<Be16, 6> counts;
  Bytes<176> reserved2;
};
static_assert(is_layout<PortDetails, sizeof(PmaData)>);

constexpr std::string_view details_name(std::uint16_t attribute_id) {
  return attribute_id == PortDetails::rcv_errors_id ? "PortRcvErrorDetails" : "PortXmitDiscardDetails";
}

struct DetailCounter {
  std::string_view name;       ///< the key in results
  std::string_view spec_name;  ///< as perfquery prints it
  std::string_view total;      ///< the counter that it is a part of
  std::uint16_t attribute_id;
  unsigned place;  ///< in `counts`
};

constexpr std::array<DetailCounter, 10> detail_counters{{
    {"inactive_discards", "PortInactiveDiscards", "xmit_discards", PortDetails::xmit_discards_id, 0},
    {"mtu_discards", "PortNeighborMTUDiscards", "xmit_discards", PortDetails::xmit_discards_id, 1},
    {"lifetime_discards", "PortSwLifetimeLimitDiscards", "xmit_discards", PortDetails::xmit_discards_id, 2},
    {"hoq_discards", "PortSwHOQLifetimeLimitDiscards", "xmit_discards", PortDetails::xmit_discards_id, 3},
    {"physical_errors", "PortLocalPhysicalErrors", "rcv_errors", PortDetails::rcv_errors_id, 0},
    {"malformed_packets", "PortMalformedPktErrors", "rcv_errors", PortDetails::rcv_errors_id, 1},
    {"buffer_overruns", "PortBufferOverrunErrors", "rcv_errors", PortDetails::rcv_errors_id, 2},
    {"dlid_mapping_errors", "PortDLIDMappingErrors", "rcv_switch_relay_errors", PortDetails::rcv_errors_id, 3},
    {"vl_mapping_errors", "PortVLMappingErrors", "rcv_switch_relay_errors", PortDetails::rcv_errors_id, 4},
    {"looping_errors", "PortLoopingErrors", "rcv_switch_relay_errors", PortDetails::rcv_errors_id, 5},
}};

}  // namespace ibsh::wire
