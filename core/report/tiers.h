#pragma once

#include "model/fabric.h"

namespace ibsh::report {

/// The adapters and routers on a switch's ports, in their order. SHARP's aggregation nodes are none.
std::vector<model::Link> host_links(const model::Fabric& fabric, model::NodeId id);

/// Each node's height in the tree, as far as its cables tell: 0 for all but switches, 1 for leaves, 2 for spines...
std::vector<unsigned> tiers_of(const model::Fabric& fabric);

}  // namespace ibsh::report
