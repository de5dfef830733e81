#pragma once

#include "model/shape/shape.h"

namespace ibsh::model {

/// A cable that a switch's like have and it has not. Each part is there if the pattern shows it.
struct MissingUplink {
  std::optional<PortNumber> port;  ///< vacant, or with a cable that leads to the wrong switch
  std::optional<NodeId> parent;
  std::optional<PortNumber> parent_port;
};

/// A switch with fewer uplinks than its like, or with them spread unevenly.
struct UplinkFault {
  NodeId node = 0;
  std::size_t present = 0;
  std::size_t expected = 0;  ///< the same, if cables only lead astray
  wire::Rate rate;           ///< of an uplink of its like
  std::vector<MissingUplink> missing;
  std::vector<NodeId> overused;  ///< switches above to which it has more cables than its like
};

/// From the leaves up, by name.
std::vector<UplinkFault> find_uplink_faults(const Fabric& fabric, const Shape& shape);

}  // namespace ibsh::model
