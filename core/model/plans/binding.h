#pragma once

#include <span>

#include "model/fabric.h"
#include "model/plans/sheet.h"

namespace ibsh::model {

/// What one end of a planned cable stands for in a fabric.
struct BoundEnd {
  std::string name;  ///< the fabric's for it, if it has one
  PortNumber port = 1;
  bool is_switch = false;
  std::optional<NodeId> node;
  /// For a node that the fabric lacks: what all its ends have in common. Empty if it has no other.
  std::string absent_key;
};

/// Binds both ends of each cable. Fails, with the line in `file`, on a port that its node cannot have.
std::vector<std::array<BoundEnd, 2>> bind_ends(std::span<const PlannedCable> cables, const Fabric& actual,
                                               const TextFile& file);

/// Whether no name can tell this node from others like it.
bool is_nameless(const Node& node);

}  // namespace ibsh::model
