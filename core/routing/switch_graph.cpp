#include "routing/switch_graph.h"

#include "model/lid_owners.h"
#include "model/planes.h"
#include "model/traits.h"

namespace ibsh::routing {

using model::NodeId;
using model::PortRef;

namespace {

/// Of the planes that join a port to one switch, it is the first that is open.
bool stands_for_its_planes(const model::Fabric& fabric, PortRef end) {
  if (fabric.nodes[end.node].port_count() == 1) return true;
  const auto place = [&](PortRef at) { return std::pair(passage_at(fabric, at), at); };
  return std::ranges::none_of(planes_at(fabric, end), [&](PortRef other) {
    const auto& peer = fabric.port(other).peer;
    return peer && peer->node == fabric.port(end).peer->node && place(other) < place(end);
  });
}

}  // namespace

Passage passage_at(const model::Fabric& fabric, PortRef at) {
  if (at.port >= fabric.nodes[at.node].ports.size()) return Passage::dead;
  const auto is_inactive = [](const model::Port& end) {
    return end.info && (!wire::has_link(*end.info) || wire::state_of(*end.info) != wire::PortState::active);
  };
  const model::Port& port = fabric.port(at);
  if (is_inactive(port)) return Passage::dead;
  if (port.peer) return is_inactive(fabric.port(*port.peer)) ? Passage::dead : Passage::open;
  // A topology file lists every cable, and no port's state.
  return port.info || fabric.topics.contains(model::Topic::ports) ? Passage::unknown : Passage::dead;
}

SwitchGraph::SwitchGraph(const model::Fabric& fabric) : fabric_(fabric), indexes_(fabric.nodes.size(), no_switch) {
  for (const NodeId id : fabric.nodes_in_order()) {
    if (!fabric.nodes[id].is_switch()) break;
    indexes_[id] = size();
    ids_.push_back(id);
    planes_.push_back(plane_of_chip(fabric.nodes[id]));
  }
  live_hosts_.resize(size());
  for (SwitchIndex index = 0; index < size(); ++index) {
    exits_.push_back({.passage = Passage::open});
    add_end_port({ids_[index], 0}, index, 0);
    for (std::size_t number = 1; number < node(index).ports.size(); ++number) {
      const PortRef at{ids_[index], static_cast<PortNumber>(number)};
      Exit& exit = exits_.emplace_back();
      exit.passage = passage_at(fabric, at);
      const auto& peer = fabric.port(at).peer;
      if (!peer) continue;
      exit.next = indexes_[peer->node];
      exit.arrival = peer->port;
      exit.is_to_end_port = exit.next == no_switch;
      if (exit.is_to_end_port && stands_for_its_planes(fabric, *peer)) add_end_port(*peer, index, at.port);
    }
    first_channels_.push_back(static_cast<Channel>(exits_.size()));
  }
}

void SwitchGraph::add_end_port(PortRef at, SwitchIndex home, PortNumber home_port) {
  EndPort& end = end_ports_.emplace_back(EndPort{.at = at, .home = home, .home_port = home_port});
  end.is_host = end.is_cabled() && !is_aggregation_node(fabric_.nodes[at.node]);
  const model::Port& port = fabric_.port(at);
  end.has_planes = port.plane != 0;
  if (!port.lid) return;
  const auto [first, last] = model::lid_range(*port.lid, port.lmc);
  end.first_lid = std::max<std::uint16_t>(first.value, 1);
  end.lid_count = static_cast<std::uint16_t>(last.value - end.first_lid + 1);
  end.is_live = exits_.back().passage == Passage::open;
  if (end.is_live && end.is_host) ++live_hosts_[home];
}

PortRef SwitchGraph::port_of(Channel channel) const {
  const auto first = std::ranges::upper_bound(first_channels_, channel) - 1;
  return {ids_[static_cast<std::size_t>(first - first_channels_.begin())], static_cast<PortNumber>(channel - *first)};
}

}  // namespace ibsh::routing
