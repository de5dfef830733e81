#pragma once

#include "routing/hops.h"

namespace ibsh::routing {

/// The switch ports of the tree that OpenSM builds for these end ports; none for fewer than two. Its root is the first
/// of `roots` whose farthest member is nearest, and from there each member is reached by the lowest candidate port.
std::set<model::PortRef> multicast_tree(const SwitchGraph& graph, const HopTable& hops,
                                        std::span<const SwitchIndex> roots, std::span<const model::PortRef> members);

}  // namespace ibsh::routing
