#pragma once

#include <vector>

#include "routing/switch_graph.h"

namespace ibsh::routing {

/// The length of the shortest switch-only path between any two switches.
class HopTable {
 public:
  static constexpr std::uint8_t unreachable = 0xff;

  explicit HopTable(const SwitchGraph& graph);

  /// By switch.
  std::span<const std::uint8_t> hops_to(SwitchIndex to) const {
    return std::span(hops_).subspan(std::size_t{to} * graph_.size(), graph_.size());
  }
  /// The ports of `from` by which a shortest path leaves, rising.
  std::vector<PortNumber> candidates(SwitchIndex from, SwitchIndex to) const;

 private:
  const SwitchGraph& graph_;
  std::vector<std::uint8_t> hops_;
};

/// The shortest directed route from the local port to `node` that does not cross the cable at `avoided`.
std::optional<DirectedRoute> route_avoiding(const model::Fabric& fabric, model::NodeId node, model::PortRef avoided);

}  // namespace ibsh::routing
