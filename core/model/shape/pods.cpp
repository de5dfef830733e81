#include "model/shape/pods.h"

#include <algorithm>
#include <map>

#include "model/shape/likeness.h"
#include "model/shape/votes.h"

namespace ibsh::model {

std::vector<Pod> pods_of(const Fabric& fabric, const Tiers& tiers, const std::vector<NodeId>& switches_in_order) {
  std::vector<NodeId> leaves;
  std::vector<std::vector<NodeId>> spines_of;
  for (const NodeId id : switches_in_order) {
    if (tiers[id] != 1) continue;
    auto spines = far_nodes(cables_of(fabric, tiers, id).up);
    std::erase_if(spines, [&](NodeId above) { return tiers[above] != 2; });
    if (spines.empty()) continue;
    leaves.push_back(id);
    spines_of.push_back(std::move(spines));
  }

  // A spine goes with the leaves that use it most, and a leaf with most of its spines. So a storage leaf that spans
  // pods does not merge them.
  const bool has_core = std::ranges::any_of(tiers, [](unsigned tier) { return tier > 2; });
  const auto groups = group_alike(spines_of);
  std::map<NodeId, Votes<std::size_t>> users;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    for (const std::size_t leaf : groups[group]) {
      for (const NodeId spine : spines_of[leaf]) users[spine].add(has_core ? group : 0);
    }
  }
  std::map<NodeId, std::size_t> group_of;
  for (const auto& [spine, votes] : users) group_of[spine] = votes.winner();

  std::vector<Pod> pods;
  std::map<std::size_t, std::size_t> pod_of_group;
  for (std::size_t leaf = 0; leaf < leaves.size(); ++leaf) {
    Votes<std::size_t> votes;
    for (const NodeId spine : spines_of[leaf]) votes.add(group_of[spine]);
    const auto [entry, is_new] = pod_of_group.try_emplace(votes.winner(), pods.size());
    if (is_new) pods.emplace_back();
    pods[entry->second].leaves.push_back(leaves[leaf]);
  }
  for (const NodeId id : switches_in_order) {
    const auto group = group_of.find(id);
    if (group != group_of.end() && pod_of_group.contains(group->second))
      pods[pod_of_group[group->second]].spines.push_back(id);
  }
  return pods;
}

}  // namespace ibsh::model
