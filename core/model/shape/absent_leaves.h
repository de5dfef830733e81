#pragma once

#include "model/shape/shape.h"

namespace ibsh::model {

/// It needs the shape's tiers, rows, hosts and units.
std::vector<AbsentLeaf> find_absent_leaves(const Fabric& fabric, const Shape& shape);

}  // namespace ibsh::model
