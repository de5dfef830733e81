#include "report/pods.h"

#include <map>

#include "report/tiers.h"

namespace ibsh::report {

using model::NodeId;

Rows rows_of(const model::Fabric& fabric) {
  const auto tiers = tiers_of(fabric);
  Rows rows;
  for (const NodeId id : fabric.nodes_in_order()) {
    if (tiers[id] == 0) continue;
    rows.resize(std::max<std::size_t>(rows.size(), tiers[id]));
    rows[tiers[id] - 1].push_back(id);
  }
  if (rows.size() < 3) return rows;
  const auto pods = pods_of(fabric, rows);
  for (std::size_t tier = 0; tier + 1 < rows.size(); ++tier) {
    rows[tier].clear();
    for (const Rows& pod : pods) rows[tier].insert(rows[tier].end(), pod[tier].begin(), pod[tier].end());
  }
  return rows;
}

std::vector<Rows> pods_of(const model::Fabric& fabric, const Rows& rows) {
  std::map<NodeId, std::optional<std::size_t>> pod_of;
  for (std::size_t tier = 0; tier + 1 < rows.size(); ++tier) {
    for (const NodeId id : rows[tier]) pod_of[id];
  }
  const auto spread = [&](NodeId start, std::size_t pod) {
    for (std::vector<NodeId> queue{start}; !queue.empty();) {
      const auto entry = pod_of.find(queue.back());
      queue.pop_back();
      if (entry == pod_of.end() || entry->second) continue;
      entry->second = pod;
      for (const model::Port& port : fabric.nodes[entry->first].ports) {
        if (port.peer) queue.push_back(port.peer->node);
      }
    }
  };
  std::vector<Rows> pods;
  for (std::size_t tier = 0; tier + 1 < rows.size(); ++tier) {
    for (const NodeId id : rows[tier]) {
      if (!pod_of[id]) {
        spread(id, pods.size());
        pods.emplace_back(rows.size() - 1);
      }
      pods[*pod_of[id]][tier].push_back(id);
    }
  }
  return pods;
}

}  // namespace ibsh::report
