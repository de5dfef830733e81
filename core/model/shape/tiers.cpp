#include "model/shape/tiers.h"

#include <algorithm>
#include <map>

#include "model/shape/votes.h"
#include "model/traits.h"

namespace ibsh::model {
namespace {

/// Ranks the switches outwards from those that hold the hosts.
class Ranking {
 public:
  explicit Ranking(const Fabric& fabric)
      : hosts_(fabric.nodes.size()),
        cables_(fabric.nodes.size()),
        neighbours_(fabric.nodes.size()),
        tiers_(fabric.nodes.size()),
        is_empty_branch_(fabric.nodes.size()) {
    for (NodeId id = 0; id < fabric.nodes.size(); ++id) {
      if (!fabric.nodes[id].is_switch()) continue;
      switches_.push_back(id);
      hosts_[id] = host_links(fabric, id).size();
      for (const Port& port : fabric.nodes[id].ports) {
        if (!port.peer || port.peer->node == id || !fabric.nodes[port.peer->node].is_switch()) continue;
        ++neighbours_[id][port.peer->node];
        ++cables_[id];
      }
    }
  }

  Tiers rank() && {
    std::vector<NodeId> row;
    std::ranges::copy_if(switches_, std::back_inserter(row), [this](NodeId id) { return is_leaf(id); });
    for (const NodeId id : row) tiers_[id] = 1;
    for (unsigned tier = 2; !row.empty(); ++tier) row = place_above(row, tier);
    place_empty_branches();
    const bool is_flat = !is_tree();
    for (const NodeId id : switches_) tiers_[id] = is_flat ? 1 : std::max(tiers_[id], 1U);
    return std::move(tiers_);
  }

 private:
  /// A spine may hold a few service nodes, but far fewer than the leaves round it do together.
  bool is_leaf(NodeId id) const {
    const std::size_t own = hosts_[id];
    std::size_t cables_down = 0;
    std::size_t hosts_below = 0;
    std::size_t their_cables = 0;
    for (const auto& [other, count] : neighbours_[id]) {
      const bool is_narrower = 2 * neighbours_[other].size() <= neighbours_[id].size() && 2 * hosts_[other] > own;
      if (hosts_[other] < 2 * own && !is_narrower) continue;
      cables_down += count;
      hosts_below += hosts_[other];
      their_cables += cables_[other];
    }
    // A small switch on the side has a cable or two to several leaves, which hardly depend on it.
    const bool carries_traffic = cables_down > own || 2 * cables_down >= their_cables;
    const bool is_spine =
        neighbours_[id].size() > 1 && hosts_below >= 2 * own && 3 * cables_down >= cables_[id] && carries_traffic;
    return own > 0 && !is_spine;
  }

  std::vector<NodeId> place_above(const std::vector<NodeId>& row, unsigned tier) {
    Votes<NodeId> cables_down;
    for (const NodeId id : row) {
      for (const auto& [other, count] : neighbours_[id]) {
        if (tiers_[other] == 0 && !is_empty_branch_[other]) cables_down.add(other, count);
      }
    }
    std::vector<NodeId> above;
    std::vector<NodeId> stubs;
    for (const auto& [id, count] : cables_down.counts()) {
      if (is_further_up(id, cables_down)) continue;
      if (tier > 2 && neighbours_[id].size() == 1) {
        stubs.push_back(id);
      } else if (tier > 2 && is_cabled_like_tier_below(id, tier - 1)) {
        empty_branches_.emplace_back(id, tier - 2);
      } else {
        above.push_back(id);
      }
    }
    // A switch with one neighbour is a core that lost the others, if there are cores at all.
    const bool has_tier = !above.empty();
    for (const NodeId id : stubs) {
      if (has_tier) {
        above.push_back(id);
      } else {
        empty_branches_.emplace_back(id, tier - 2);
      }
    }
    for (const auto& branch : empty_branches_) is_empty_branch_[branch.first] = true;
    for (const NodeId id : above) tiers_[id] = tier;
    return above;
  }

  /// A storage leaf that hangs on the core does not pull the core down among the spines.
  bool is_further_up(NodeId id, const Votes<NodeId>& cables_down) const {
    const std::size_t own = cables_down.of(id);
    std::size_t to_spines = 0;
    for (const auto& [other, count] : neighbours_[id]) {
      if (cables_down.of(other) >= 2 * own) to_spines += count;
    }
    return to_spines > own;
  }

  /// A leaf whose hosts are all off shares its spines with other leaves, whereas a core joins spines that share none.
  bool is_cabled_like_tier_below(NodeId id, unsigned tier_between) const {
    Votes<NodeId> shared;
    std::size_t between = 0;
    for (const auto& neighbour : neighbours_[id]) {
      if (tiers_[neighbour.first] != tier_between) continue;
      ++between;
      for (const auto& next : neighbours_[neighbour.first]) {
        if (tiers_[next.first] + 1 == tier_between) shared.add(next.first);
      }
    }
    std::size_t alike = 0;
    for (const auto& other : shared.counts()) {
      if (2 * other.second > between) alike += other.second;
    }
    return 2 * alike > shared.total();
  }

  /// Beyond a switch that turned out to be lower, the way goes on down.
  void place_empty_branches() {
    for (const auto& [id, tier] : empty_branches_) tiers_[id] = tier;
    for (std::size_t next = 0; next < empty_branches_.size(); ++next) {
      const auto [id, tier] = empty_branches_[next];
      for (const auto& neighbour : neighbours_[id]) {
        if (tiers_[neighbour.first] != 0) continue;
        tiers_[neighbour.first] = std::max(tier - 1, 1U);
        empty_branches_.emplace_back(neighbour.first, tiers_[neighbour.first]);
      }
    }
  }

  bool is_tree() const {
    std::size_t ends_level = 0;
    std::size_t ends_up = 0;
    for (const NodeId id : switches_) {
      if (tiers_[id] != 1) continue;
      for (const auto& [other, count] : neighbours_[id]) (tiers_[other] == 1 ? ends_level : ends_up) += count;
    }
    return ends_up > ends_level;
  }

  std::vector<NodeId> switches_;
  std::vector<std::size_t> hosts_;
  std::vector<std::size_t> cables_;                        ///< to other switches
  std::vector<std::map<NodeId, std::size_t>> neighbours_;  ///< with the number of cables to each
  Tiers tiers_;
  std::vector<std::pair<NodeId, unsigned>> empty_branches_;  ///< switches with no hosts below them, and their tiers
  std::vector<bool> is_empty_branch_;
};

}  // namespace

Tiers tiers_of(const Fabric& fabric) { return Ranking(fabric).rank(); }

std::vector<Link> host_links(const Fabric& fabric, NodeId id) {
  std::vector<Link> links;
  for (const PortNumber number : fabric.nodes[id].linked_ports()) {
    const auto& peer = fabric.port({id, number}).peer;
    if (peer && !fabric.nodes[peer->node].is_switch() && !is_aggregation_node(fabric.nodes[peer->node]))
      links.push_back({{id, number}, *peer});
  }
  return links;
}

Cables cables_of(const Fabric& fabric, const Tiers& tiers, NodeId id) {
  Cables cables;
  for (const PortNumber number : fabric.nodes[id].linked_ports()) {
    const auto& peer = fabric.port({id, number}).peer;
    if (!peer || peer->node == id || is_aggregation_node(fabric.nodes[peer->node])) continue;
    const Link link{{id, number}, *peer};
    if (tiers[peer->node] == tiers[id]) {
      cables.level.push_back(link);
    } else {
      (tiers[peer->node] > tiers[id] ? cables.up : cables.down).push_back(link);
    }
  }
  return cables;
}

std::vector<NodeId> far_nodes(const std::vector<Link>& links) {
  std::vector<NodeId> ids;
  ids.reserve(links.size());
  for (const Link& link : links) ids.push_back(link.b.node);
  std::ranges::sort(ids);
  ids.erase(std::ranges::unique(ids).begin(), ids.end());
  return ids;
}

}  // namespace ibsh::model
