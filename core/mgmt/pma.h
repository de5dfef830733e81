#pragma once

#include "engine/request.h"
#include "wire/pma_attributes.h"

namespace ibsh::mgmt {

/// A port, as its performance management agent is addressed: a switch's ports share the switch's LID.
struct PmaPort {
  Lid lid;
  PortNumber port = 0;
};

enum class CounterSet { narrow, wide };

/// The attribute's name, for messages.
std::string_view to_string(CounterSet set);

/// Those that such an agent has.
std::vector<CounterSet> counter_sets(wire::PmaCapabilities capabilities);

engine::Request read_pma_capabilities(Lid lid);
wire::PmaCapabilities pma_capabilities_in(const engine::Reply& reply);

/// `selection` has the `select_bit` of each counter. A read ignores it.
engine::Request read_counters(PmaPort port, CounterSet set, std::uint32_t selection = 0);
/// Clears the selected counters for every user of the fabric.
engine::Request clear_counters(PmaPort port, CounterSet set, std::uint32_t selection);

/// `attribute_id` is one of `wire::PortDetails`'.
engine::Request read_details(PmaPort port, std::uint16_t attribute_id);
engine::Request clear_details(PmaPort port, std::uint16_t attribute_id);

/// Every counter of the set that such an agent has.
std::uint32_t select_all(CounterSet set, wire::PmaCapabilities capabilities);

}  // namespace ibsh::mgmt
