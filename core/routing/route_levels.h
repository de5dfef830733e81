#pragma once

// LASH, DFSSSP, Nue and torus-2QoS break credit loops by giving routes different SLs, which only the SA tells.

#include "routing/credit_loops.h"

namespace ibsh::routing {

/// The route from a switch's first live host, which stands for its others, to a LID.
struct HostRoute {
  model::NodeId home = 0;
  Lid from;
  Lid to;
};

/// Routes that together close a credit loop if they share a VL; none if there is no such loop.
std::vector<HostRoute> routes_closing_a_loop(const SwitchGraph& graph);

/// The routes between hosts that pass from one link between switches to another; none if there are over `most`.
std::vector<HostRoute> routes_with_turns(const SwitchGraph& graph, std::size_t most);

/// The different SLs among the routes whose SL is known.
std::size_t count_levels(const SwitchGraph& graph);

struct LoopByLevel {
  std::vector<Lane> loop;
  bool is_whole = true;  ///< false if the SL of some route is unknown
};

/// Puts each route on the VLs of its own SL: by the SL2VL tables with `uses_qos`, and else as ports do by default.
LoopByLevel find_loop_by_level(const SwitchGraph& graph, bool uses_qos);

}  // namespace ibsh::routing
