#include "routing/hops.h"

#include <deque>

namespace ibsh::routing {

using model::NodeId;
using model::PortRef;

HopTable::HopTable(const model::Fabric& fabric) : index_(fabric.nodes.size()) {
  for (NodeId id = 0; id < fabric.nodes.size(); ++id) {
    if (!fabric.nodes[id].is_switch()) continue;
    index_[id] = switches_.size();
    switches_.push_back(id);
  }
  const std::size_t count = switches_.size();
  std::vector<std::vector<std::size_t>> neighbours(count);
  for (const NodeId id : switches_) {
    for (const model::Port& port : fabric.nodes[id].ports) {
      if (port.peer && fabric.nodes[port.peer->node].is_switch())
        neighbours[index_[id]].push_back(index_[port.peer->node]);
    }
  }
  hops_.assign(count * count, unreachable);
  for (std::size_t start = 0; start < count; ++start) {
    const auto row = std::span(hops_).subspan(start * count, count);
    row[start] = 0;
    for (std::deque<std::size_t> frontier{start}; !frontier.empty(); frontier.pop_front()) {
      const auto further = static_cast<std::uint8_t>(row[frontier.front()] + 1);
      for (const std::size_t next : neighbours[frontier.front()]) {
        if (row[next] != unreachable || further == unreachable) continue;
        row[next] = further;
        frontier.push_back(next);
      }
    }
  }
}

std::optional<DirectedRoute> route_avoiding(const model::Fabric& fabric, NodeId node, PortRef avoided) {
  std::vector<bool> seen(fabric.nodes.size());
  seen[fabric.origin.node] = true;
  std::deque<std::pair<NodeId, DirectedRoute>> frontier{{fabric.origin.node, {}}};
  for (; !frontier.empty(); frontier.pop_front()) {
    const auto [id, route] = frontier.front();
    if (id == node) return route;
    for (const PortNumber number : fabric.nodes[id].linked_ports()) {
      const PortRef exit{id, number};
      const auto& peer = fabric.port(exit).peer;
      const bool forwards = (fabric.nodes[id].is_switch() || exit == fabric.origin) && !route.is_full();
      if (!forwards || !peer || exit == avoided || *peer == avoided || seen[peer->node]) continue;
      seen[peer->node] = true;
      frontier.emplace_back(peer->node, route.then(number));
    }
  }
  return std::nullopt;
}

}  // namespace ibsh::routing
