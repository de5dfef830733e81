#include "history/event.h"

namespace ibsh::history {

std::span<const std::string_view> event_names() {
  static constexpr auto names = std::to_array<std::string_view>(
      {"link_down",     "link_degraded", "switch_lost",     "errors",          "discards",   "ber",       "congestion",
       "finding",       "link_up",       "link_flap",       "link_restored",   "link_moved", "restart",   "sm_change",
       "cable_swapped", "cable_moved",   "reading_changed", "finding_cleared", "gap",        "clock_step"});
  static_assert(names.size() == static_cast<std::size_t>(Event::Kind::clock_step) + 1);
  return names;
}

std::string_view to_string(Event::Kind kind) { return event_names()[static_cast<std::size_t>(kind)]; }

std::optional<Event::Kind> event_kind_named(std::string_view name) {
  const auto names = event_names();
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? std::nullopt : std::optional(static_cast<Event::Kind>(found - names.begin()));
}

PortFinder::PortFinder(const model::Fabric& fabric) : fabric_(fabric) {
  for (model::NodeId id = 0; id < fabric.nodes.size(); ++id) nodes_.emplace(node_of(fabric.key({id})), id);
}

std::optional<model::PortRef> PortFinder::find(const std::optional<PortKey>& key) const {
  const auto found = key ? nodes_.find(node_of(*key)) : nodes_.end();
  if (found == nodes_.end() || key->port > fabric_.nodes[found->second].port_count()) return std::nullopt;
  return model::PortRef{found->second, key->port};
}

}  // namespace ibsh::history
