#include "report/tiers.h"

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "model/traits.h"

namespace ibsh::report {
namespace {

using model::NodeId;

struct Switch {
  std::size_t hosts = 0;
  std::set<NodeId> neighbours;
};

std::map<NodeId, Switch> switches_of(const model::Fabric& fabric) {
  std::map<NodeId, Switch> switches;
  for (NodeId id = 0; id < fabric.nodes.size(); ++id) {
    if (!fabric.nodes[id].is_switch()) continue;
    Switch& entry = switches[id];
    entry.hosts = host_links(fabric, id).size();
    for (const model::Port& port : fabric.nodes[id].ports) {
      if (port.peer && port.peer->node != id && fabric.nodes[port.peer->node].is_switch())
        entry.neighbours.insert(port.peer->node);
    }
  }
  return switches;
}

std::set<NodeId> leaves_among(const std::map<NodeId, Switch>& switches) {
  std::set<NodeId> leaves;
  for (const auto& [id, entry] : switches) {
    // A spine may hold a few service nodes, but far fewer than the leaves round it do together.
    std::size_t hosts_around = 0;
    for (const NodeId neighbour : entry.neighbours) {
      const Switch& other = switches.at(neighbour);
      if (other.neighbours.size() < entry.neighbours.size() || other.hosts >= 2 * entry.hosts)
        hosts_around += other.hosts;
    }
    const bool is_spine = entry.neighbours.size() > 1 && hosts_around >= 2 * entry.hosts;
    if (entry.hosts > 0 && !is_spine) leaves.insert(id);
  }
  // A leaf whose hosts are all off is still cabled as the others are.
  const std::vector<NodeId> with_hosts(leaves.begin(), leaves.end());
  for (const auto& [id, entry] : switches) {
    const std::set<NodeId>& neighbours = entry.neighbours;
    const auto is_alike = [&](NodeId leaf) { return std::ranges::includes(switches.at(leaf).neighbours, neighbours); };
    const auto is_leaf = [&](NodeId other) { return leaves.contains(other); };
    if (std::ranges::none_of(neighbours, is_leaf) && std::ranges::any_of(with_hosts, is_alike)) leaves.insert(id);
  }
  return leaves;
}

}  // namespace

std::vector<model::Link> host_links(const model::Fabric& fabric, NodeId id) {
  std::vector<model::Link> links;
  for (const PortNumber number : fabric.nodes[id].linked_ports()) {
    const auto& peer = fabric.port({id, number}).peer;
    if (peer && !fabric.nodes[peer->node].is_switch() && !is_aggregation_node(fabric.nodes[peer->node]))
      links.push_back({{id, number}, *peer});
  }
  return links;
}

std::vector<unsigned> tiers_of(const model::Fabric& fabric) {
  const auto switches = switches_of(fabric);
  const auto leaves = leaves_among(switches);
  std::vector<unsigned> tiers(fabric.nodes.size());
  for (const NodeId leaf : leaves) tiers[leaf] = 1;
  for (std::deque<NodeId> queue(leaves.begin(), leaves.end()); !queue.empty(); queue.pop_front()) {
    for (const NodeId neighbour : switches.at(queue.front()).neighbours) {
      if (tiers[neighbour] != 0) continue;
      tiers[neighbour] = tiers[queue.front()] + 1;
      queue.push_back(neighbour);
    }
  }
  for (const auto& [id, entry] : switches) tiers[id] = std::max(tiers[id], 1U);
  return tiers;
}

}  // namespace ibsh::report
