#include "report/switch_rows.h"

#include <algorithm>

namespace ibsh::report {

using model::NodeId;

std::optional<std::size_t> absent_index(const model::Shape& shape, NodeId id) {
  return id < shape.tiers.size() ? std::nullopt : std::optional(id - shape.tiers.size());
}

std::optional<model::RailPlace> rail_place(const model::Shape& shape, NodeId id) {
  const auto index = absent_index(shape, id);
  const auto found = shape.rails.find(index ? shape.absent_leaves[*index].beside.front() : id);
  if (found == shape.rails.end()) return std::nullopt;
  if (!index) return found->second;
  const model::AbsentLeaf& absent = shape.absent_leaves[*index];
  return model::RailPlace{found->second.unit, absent.rail.value_or(static_cast<unsigned>(absent.beside.size()))};
}

std::vector<Rows> pod_rows(const model::Shape& shape) {
  std::vector<Rows> pods;
  std::set<NodeId> in_pods;
  for (const model::Pod& pod : shape.pods) {
    pods.push_back({pod.leaves, pod.spines});
    for (const auto& row : pods.back()) in_pods.insert(row.begin(), row.end());
  }
  Rows others(2);
  for (std::size_t tier = 0; tier < std::min<std::size_t>(2, shape.rows.size()); ++tier) {
    std::ranges::copy_if(shape.rows[tier], std::back_inserter(others[tier]),
                         [&](NodeId id) { return !in_pods.contains(id); });
  }
  if (!others[0].empty() || !others[1].empty()) pods.push_back(std::move(others));

  std::multimap<NodeId, NodeId> absent_beside;
  for (std::size_t i = 0; i < shape.absent_leaves.size(); ++i) {
    const model::AbsentLeaf& absent = shape.absent_leaves[i];
    if (!absent.leaf) absent_beside.emplace(absent.beside.front(), static_cast<NodeId>(shape.tiers.size() + i));
  }
  for (Rows& pod : pods) {
    std::vector<NodeId> leaves;
    for (const NodeId id : pod[0]) {
      leaves.push_back(id);
      for (auto [entry, last] = absent_beside.equal_range(id); entry != last; ++entry) leaves.push_back(entry->second);
    }
    std::ranges::stable_sort(leaves, {}, [&](NodeId id) {
      const auto place = rail_place(shape, id).value_or(model::RailPlace{shape.units.size()});
      return std::pair(place.unit, place.rail);
    });
    pod[0] = std::move(leaves);
  }
  return pods;
}

Rows switch_rows(const model::Shape& shape) {
  Rows rows = shape.rows;
  const auto pods = pod_rows(shape);
  for (std::size_t tier = 0; tier < std::min<std::size_t>(2, rows.size()); ++tier) {
    rows[tier].clear();
    for (const Rows& pod : pods) rows[tier].insert(rows[tier].end(), pod[tier].begin(), pod[tier].end());
  }
  return rows;
}

}  // namespace ibsh::report
