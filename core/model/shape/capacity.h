#pragma once

#include "model/shape/shape.h"

namespace ibsh::model {

/// The cables of some switches in one direction.
struct Capacity {
  std::size_t links = 0;
  std::optional<double> gbps = 0;  ///< nominal; unknown if any link's rate is
};

struct TierCapacity {
  Capacity down;
  Capacity up;
  std::size_t level_links = 0;             ///< within the tier
  std::optional<double> oversubscription;  ///< down over up: by bandwidth if that is known, else by links
  std::optional<double> worst;             ///< the same, of the switch where it is highest
  NodeId worst_switch = 0;
};

/// From the leaves up.
std::vector<TierCapacity> capacity_by_tier(const Fabric& fabric, const Shape& shape);

}  // namespace ibsh::model
