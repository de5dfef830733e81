#pragma once

#include "model/fabric.h"

namespace ibsh::model {

/// Each node's height in the tree: 0 for all but switches, 1 for leaves, 2 for spines... A fabric that is no tree, such
/// as a torus, has all its switches at 1.
using Tiers = std::vector<unsigned>;

Tiers tiers_of(const Fabric& fabric);

/// The adapters and routers on a switch's ports, in their order. SHARP's aggregation nodes are none.
std::vector<Link> host_links(const Fabric& fabric, NodeId id);

/// A switch's cables by where they lead, each from its own port, in order. Hosts count as down.
struct Cables {
  std::vector<Link> up;
  std::vector<Link> level;
  std::vector<Link> down;
};

Cables cables_of(const Fabric& fabric, const Tiers& tiers, NodeId id);

/// The nodes at the far ends, sorted and each once.
std::vector<NodeId> far_nodes(const std::vector<Link>& links);

}  // namespace ibsh::model
