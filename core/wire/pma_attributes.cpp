#include "wire/pma_attributes.h"

#include "base/error.h"
#include "base/text.h"

namespace ibsh::wire {

bool Counter::is_offered_narrow(PmaCapabilities capabilities) const {
  return narrow && (capabilities.mask & needs) == needs;
}

bool Counter::is_offered_wide(PmaCapabilities capabilities) const {
  if (!capabilities.has_extended() || (capabilities.mask & needs) != needs) return false;
  const bool is_error_or_wait = kind == Kind::error || kind == Kind::wait;
  return !is_error_or_wait || (capabilities.mask2 & PmaCapabilities::extended_errors) != 0;
}

const std::array<Counter, counter_count>& counters() {
  using enum Counter::Kind;
  using N = PortCounters;
  using W = PortCountersExtended;
  const auto at = [](auto field, unsigned select_bit) { return Counter::Place{span_of(field), select_bit}; };
  constexpr auto casts = PmaCapabilities::extended;
  static const std::array<Counter, counter_count> table{{
      {"symbol_errors", "SymbolErrorCounter", error, at(&N::symbol_errors, 0), at(&W::symbol_errors, 16)},
      {"link_error_recovery", "LinkErrorRecoveryCounter", error, at(&N::link_error_recovery, 1),
       at(&W::link_error_recovery, 17)},
      {"link_downed", "LinkDownedCounter", error, at(&N::link_downed, 2), at(&W::link_downed, 18)},
      {"rcv_errors", "PortRcvErrors", error, at(&N::rcv_errors, 3), at(&W::rcv_errors, 19)},
      {"rcv_remote_physical_errors", "PortRcvRemotePhysicalErrors", error, at(&N::rcv_remote_physical_errors, 4),
       at(&W::rcv_remote_physical_errors, 20)},
      {"rcv_switch_relay_errors", "PortRcvSwitchRelayErrors", error, at(&N::rcv_switch_relay_errors, 5),
       at(&W::rcv_switch_relay_errors, 21)},
      {"xmit_discards", "PortXmitDiscards", error, at(&N::xmit_discards, 6), at(&W::xmit_discards, 22)},
      {"xmit_constraint_errors", "PortXmitConstraintErrors", error, at(&N::xmit_constraint_errors, 7),
       at(&W::xmit_constraint_errors, 23)},
      {"rcv_constraint_errors", "PortRcvConstraintErrors", error, at(&N::rcv_constraint_errors, 8),
       at(&W::rcv_constraint_errors, 24)},
      {"local_link_integrity_errors", "LocalLinkIntegrityErrors", error,
       at(Bits<N>{&N::integrity_and_overrun_errors, 4, 4}, 9), at(&W::local_link_integrity_errors, 25)},
      {"excessive_buffer_overruns", "ExcessiveBufferOverrunErrors", error,
       at(Bits<N>{&N::integrity_and_overrun_errors, 0, 4}, 10), at(&W::excessive_buffer_overruns, 26)},
      {"vl15_dropped", "VL15Dropped", error, at(&N::vl15_dropped, 11), at(&W::vl15_dropped, 27)},
      {"qp1_dropped", "QP1Dropped", error, at(&N::qp1_dropped, 17), at(&W::qp1_dropped, 29),
       PmaCapabilities::qp1_dropped},
      {"xmit_wait", "PortXmitWait", wait, at(&N::xmit_wait, 16), at(&W::xmit_wait, 28), PmaCapabilities::xmit_wait},
      {"xmit_bytes", "PortXmitData", data, at(&N::xmit_data, 12), at(&W::xmit_data, 0)},
      {"rcv_bytes", "PortRcvData", data, at(&N::rcv_data, 13), at(&W::rcv_data, 1)},
      {"xmit_packets", "PortXmitPkts", packets, at(&N::xmit_packets, 14), at(&W::xmit_packets, 2)},
      {"rcv_packets", "PortRcvPkts", packets, at(&N::rcv_packets, 15), at(&W::rcv_packets, 3)},
      {"unicast_xmit_packets", "PortUnicastXmitPkts", cast_packets, {}, at(&W::unicast_xmit_packets, 4), casts},
      {"unicast_rcv_packets", "PortUnicastRcvPkts", cast_packets, {}, at(&W::unicast_rcv_packets, 5), casts},
      {"multicast_xmit_packets", "PortMulticastXmitPkts", cast_packets, {}, at(&W::multicast_xmit_packets, 6), casts},
      {"multicast_rcv_packets", "PortMulticastRcvPkts", cast_packets, {}, at(&W::multicast_rcv_packets, 7), casts},
  }};
  return table;
}

std::size_t counter_index(std::string_view name) {
  std::vector<std::string> names;
  for (const Counter& counter : counters()) {
    if (equal_ignoring_case(counter.name, name) || equal_ignoring_case(counter.spec_name, name)) return names.size();
    names.emplace_back(counter.name);
  }
  fail(ErrorKind::value, "there is no counter {}{}", quote(name), suggest(name, names));
}

}  // namespace ibsh::wire
