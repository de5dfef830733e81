#pragma once

#include "model/shape/shape.h"

namespace ibsh::model {

/// An adapter that is not on the leaf where the other hosts of its unit have theirs.
struct MisplacedAdapter {
  std::size_t host = 0;
  HostCable cable;
  NodeId home = 0;                   ///< the leaf that it belongs on
  std::optional<PortRef> home_port;  ///< where the pattern shows it
  bool is_swapped = false;           ///< the cable at `home_port` belongs where this one is
  std::string leaf_is_for;           ///< the adapter that its present leaf is for, if that is another rail's
};

/// In the order of the units and their hosts.
std::vector<MisplacedAdapter> find_misplaced_adapters(const Fabric& fabric, const Shape& shape);

}  // namespace ibsh::model
