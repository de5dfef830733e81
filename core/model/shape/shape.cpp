#include "model/shape/shape.h"

#include <algorithm>

#include "model/shape/absent_leaves.h"

namespace ibsh::model {
namespace {

/// An absent leaf keeps its number, so that a rail has one number in all units.
std::map<NodeId, RailPlace> number_rails(const Shape& shape) {
  std::set<std::pair<NodeId, unsigned>> absent;
  for (const AbsentLeaf& leaf : shape.absent_leaves) {
    if (leaf.rail) absent.emplace(leaf.beside.front(), *leaf.rail);
  }
  std::map<NodeId, RailPlace> rails;
  for (std::size_t unit = 0; unit < shape.units.size(); ++unit) {
    const auto leaves = shape.units[unit].leaves();
    unsigned rail = 0;
    for (const NodeId leaf : leaves) {
      while (absent.contains({leaves.front(), rail})) ++rail;
      rails.try_emplace(leaf, RailPlace{unit, rail++});
    }
  }
  return rails;
}

}  // namespace

Shape shape_of(const Fabric& fabric) {
  Shape shape{.tiers = tiers_of(fabric), .hosts = hosts_of(fabric)};
  std::vector<NodeId> switches = fabric.nodes_in_order();
  std::erase_if(switches, [&](NodeId id) { return shape.tiers[id] == 0; });
  for (const NodeId id : switches) {
    shape.rows.resize(std::max<std::size_t>(shape.rows.size(), shape.tiers[id]));
    shape.rows[shape.tiers[id] - 1].push_back(id);
  }
  shape.pods = pods_of(fabric, shape.tiers, switches);
  shape.units = units_of(shape.hosts);
  shape.absent_leaves = find_absent_leaves(fabric, shape);
  shape.rails = number_rails(shape);
  return shape;
}

std::map<unsigned, Rail> rails_of(const Shape& shape) {
  std::map<unsigned, Rail> rails;
  for (const auto& [leaf, place] : shape.rails) {
    Rail& rail = rails[place.rail];
    ++rail.leaves;
    for (const Slot& slot : shape.units[place.unit].slots) {
      if (slot.leaf == leaf) rail.adapters.insert(slot.adapter);
    }
  }
  return rails;
}

}  // namespace ibsh::model
