#include "routing/hops.h"

#include <deque>

namespace ibsh::routing {

using model::NodeId;
using model::PortRef;

HopTable::HopTable(const SwitchGraph& graph)
    : graph_(graph), hops_(std::size_t{graph.size()} * graph.size(), unreachable) {
  std::vector<std::vector<SwitchIndex>> neighbours(graph.size());
  for (SwitchIndex index = 0; index < graph.size(); ++index) {
    for (const Exit& exit : graph.exits(index)) {
      if (exit.next != no_switch && std::ranges::count(neighbours[index], exit.next) == 0)
        neighbours[index].push_back(exit.next);
    }
  }
  std::vector<SwitchIndex> reached;
  for (SwitchIndex start = 0; start < graph.size(); ++start) {
    const auto row = std::span(hops_).subspan(std::size_t{start} * graph.size(), graph.size());
    row[start] = 0;
    reached.assign(1, start);
    for (std::size_t i = 0; i < reached.size() && reached.size() < graph.size(); ++i) {
      const auto further = static_cast<std::uint8_t>(row[reached[i]] + 1);
      if (further == unreachable) break;
      for (const SwitchIndex next : neighbours[reached[i]]) {
        if (row[next] != unreachable) continue;
        row[next] = further;
        reached.push_back(next);
      }
    }
  }
}

std::vector<PortNumber> HopTable::candidates(SwitchIndex from, SwitchIndex to) const {
  const auto hops = hops_to(to);
  const auto exits = graph_.exits(from);
  std::vector<PortNumber> ports;
  for (std::size_t number = 1; number < exits.size(); ++number) {
    if (exits[number].next != no_switch && hops[exits[number].next] < hops[from])
      ports.push_back(static_cast<PortNumber>(number));
  }
  return ports;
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
