#pragma once

#include <map>
#include <set>

#include "model/shape/pods.h"
#include "model/shape/tiers.h"
#include "model/shape/units.h"

namespace ibsh::model {

/// A leaf that a unit lacks, though other units have one for that rail.
struct AbsentLeaf {
  std::vector<std::size_t> hosts;     ///< those that lack a cable to it
  std::vector<NodeId> beside;         ///< the unit's other leaves
  std::vector<std::string> adapters;  ///< those that belong on it; none if their names do not tell
  std::optional<unsigned> rail;
  std::string likely_name;     ///< from the names of the other leaves; empty if they do not tell
  std::optional<NodeId> leaf;  ///< set if the switch is there after all, and only these hosts' cables are not
};

/// Where a leaf stands among the rails. Rails count from 0.
struct RailPlace {
  std::size_t unit = 0;
  unsigned rail = 0;
};

/// How a fabric is built, as far as its own cables and names tell.
struct Shape {
  Tiers tiers;
  std::vector<std::vector<NodeId>> rows;  ///< the switches of each tier from the leaves up, by name
  std::vector<Pod> pods;
  std::vector<Host> hosts;
  std::vector<Unit> units;
  std::map<NodeId, RailPlace> rails;
  std::vector<AbsentLeaf> absent_leaves;
};

Shape shape_of(const Fabric& fabric);

/// One rail, over all units.
struct Rail {
  std::size_t leaves = 0;
  std::set<std::string> adapters;
};

std::map<unsigned, Rail> rails_of(const Shape& shape);

}  // namespace ibsh::model
