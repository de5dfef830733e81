#pragma once

#include "model/shape/tiers.h"

namespace ibsh::model {

/// Leaves, and the spines that join them. Both are in the order of their names.
struct Pod {
  std::vector<NodeId> leaves;
  std::vector<NodeId> spines;
};

/// A leaf without a spine is in none, and so is a spine without a leaf.
std::vector<Pod> pods_of(const Fabric& fabric, const Tiers& tiers, const std::vector<NodeId>& switches_in_order);

}  // namespace ibsh::model
