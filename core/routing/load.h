#pragma once

#include "routing/switch_graph.h"

namespace ibsh::routing {

/// A route leads from one host to one LID of another. Only those that arrive load a link.
struct Load {
  std::vector<std::uint64_t> routes;  ///< by channel
  std::vector<std::uint32_t> lids;    ///< by channel: the destinations of those routes
  std::uint64_t delivered = 0;
  std::uint64_t broken = 0;
  std::uint64_t unknown = 0;
};

/// If `is_adaptive`, the links between switches have the load of `spread_evenly`.
Load measure_load(const SwitchGraph& graph, bool is_adaptive = false);

/// On any one way from switch to switch.
std::uint64_t most_routes(const SwitchGraph& graph, const Load& load);

}  // namespace ibsh::routing
