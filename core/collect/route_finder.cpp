#include "collect/route_finder.h"

#include <queue>

namespace ibsh::collect {

using model::NodeId;
using model::PortRef;

std::vector<PortRef> entries_along(const model::Fabric& fabric, const DirectedRoute& route) {
  std::vector<PortRef> entries;
  for (const PortNumber exit : route.hops()) {
    const model::Node& node = fabric.nodes[entries.empty() ? fabric.origin.node : entries.back().node];
    if (exit > node.port_count() || !node.ports[exit].peer) break;
    entries.push_back(*node.ports[exit].peer);
  }
  return entries;
}

DirectedRoute RouteFinder::route_to(PortRef at) {
  const auto current = [&] { return fabric_.route_to(at).value_or(DirectedRoute()); };
  const auto is_doubted = [this](PortRef entry) { return doubts_.contains(entry); };
  if (is_outdated_ && std::ranges::any_of(entries_along(fabric_, current()), is_doubted)) reroute();
  return current();
}

void RouteFinder::blame(const DirectedRoute& route) {
  for (const PortRef entry : entries_along(fabric_, route)) blame(entry);
}

void RouteFinder::blame(PortRef cable_end) {
  ++doubts_[cable_end];
  if (const auto& peer = fabric_.port(cable_end).peer) ++doubts_[*peer];
  is_outdated_ = true;
}

void RouteFinder::clear(const DirectedRoute& route) {
  if (doubts_.empty()) return;
  for (const PortRef entry : entries_along(fabric_, route))
    is_outdated_ |= doubts_.erase(entry) + doubts_.erase(*fabric_.port(entry).peer) > 0;
}

std::uint64_t RouteFinder::doubt_at(PortRef entry) const {
  const auto found = doubts_.find(entry);
  return found == doubts_.end() ? 0 : found->second;
}

void RouteFinder::reroute() {
  is_outdated_ = false;
  // One loss outweighs any number of hops.
  constexpr std::uint64_t doubt_weight = DirectedRoute::most_hops + 1;
  using Step = std::pair<std::uint64_t, NodeId>;
  std::vector<std::uint64_t> costs(fabric_.nodes.size(), all_ones(64));
  std::priority_queue<Step, std::vector<Step>, std::greater<>> steps;
  steps.emplace(costs[fabric_.origin.node] = 0, fabric_.origin.node);
  while (!steps.empty()) {
    const auto [cost, id] = steps.top();
    steps.pop();
    const model::Node& node = fabric_.nodes[id];
    if (cost > costs[id] || node.route->is_full()) continue;
    for (const PortNumber exit : node.linked_ports()) {
      const auto& entry = node.ports[exit].peer;
      if (!entry || (!node.is_switch() && PortRef{id, exit} != fabric_.origin)) continue;
      const std::uint64_t total = cost + 1 + (doubt_weight * doubt_at(*entry));
      if (total >= costs[entry->node]) continue;
      costs[entry->node] = total;
      fabric_.nodes[entry->node].route = node.route->then(exit);
      if (fabric_.nodes[entry->node].is_switch()) steps.emplace(total, entry->node);
    }
  }
}

}  // namespace ibsh::collect
