#pragma once

#include "model/fabric.h"

namespace ibsh::report {

/// Switches by tier, from the leaves up.
using Rows = std::vector<std::vector<model::NodeId>>;

/// All switches. Each row has those of one pod together, by name.
Rows rows_of(const model::Fabric& fabric);

/// The parts that `rows` falls into without its top tier.
std::vector<Rows> pods_of(const model::Fabric& fabric, const Rows& rows);

}  // namespace ibsh::report
