#pragma once

#include <vector>

#include "model/fabric.h"

namespace ibsh::routing {

/// A switch's out ports, indexed by LID; `wire::no_route` for none.
using Lft = std::vector<PortNumber>;

/// The tables that OpenSM's min-hop engine programs by default, by node; empty for what is no switch.
/// With LMC, further LIDs take the least loaded port too, where OpenSM would first spread them over systems.
std::vector<Lft> plan_min_hop(const model::Fabric& fabric);

}  // namespace ibsh::routing
