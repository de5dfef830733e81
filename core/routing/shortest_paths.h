#pragma once

// The paths that adaptive routing may take. Its tables have no public layout, so all shortest paths stand for them.

#include "routing/load.h"

namespace ibsh::routing {

enum class Cables : std::uint8_t { active, in_any_state };

/// The shortest paths from every switch to one. They keep to their plane.
class ShortestPaths {
 public:
  explicit ShortestPaths(const SwitchGraph& graph, Cables cables = Cables::active);
  /// Takes time in proportion to the switches' ports.
  void aim_at(SwitchIndex home);

  /// The switches that have a path, the nearest first.
  std::span<const SwitchIndex> order() const { return order_; }
  bool leads_nearer(SwitchIndex from, const Exit& exit) const {
    return is_usable(from, exit) && hops_[exit.next] < hops_[from];
  }
  /// The ports by which the paths leave a switch, rising.
  std::vector<PortNumber> choices(SwitchIndex from) const;

 private:
  bool is_usable(SwitchIndex from, const Exit& exit) const {
    return exit.next != no_switch && (cables_ == Cables::in_any_state || exit.passage == Passage::open) &&
           !graph_.are_apart(from, exit.next);
  }

  const SwitchGraph& graph_;
  Cables cables_;
  std::vector<std::uint32_t> hops_;
  std::vector<SwitchIndex> order_;
};

/// Replaces the routes and LIDs on the links between switches by what they are if each switch shares its traffic evenly
/// among its shortest paths.
void spread_evenly(const SwitchGraph& graph, Load& load);

/// The routes between hosts of which some shortest path has a link that `after` has lost. Both have the same nodes.
std::uint64_t routes_at_risk(const SwitchGraph& before, const SwitchGraph& after);

}  // namespace ibsh::routing
