#include "collect/cabling.h"

namespace ibsh::collect {

using model::NodeId;
using model::PortRef;
using namespace wire;

NodeId Cabling::add_node(const NodeInfo& info, const DirectedRoute& route) {
  const auto id = static_cast<NodeId>(fabric_.nodes.size());
  model::Node& node = fabric_.nodes.emplace_back();
  node.guid = Guid{info.node_guid};
  node.system_guid = Guid{info.sys_guid};
  node.type = type_of(info);
  node.vendor_id = node_info::vendor_id.get(info);
  node.device_id = info.device_id;
  node.p_key_capacity = info.partition_cap;
  node.ports.resize(info.num_ports + 1U);
  node.route = route;
  seen_.emplace_back(node.ports.size());
  by_guid_[node.guid.value].push_back(id);
  return id;
}

std::span<const NodeId> Cabling::nodes_with(Guid guid) const {
  const auto found = by_guid_.find(guid.value);
  return found == by_guid_.end() ? std::span<const NodeId>() : found->second;
}

bool Cabling::shows(const NodeInfo& info, PortRef at) const {
  const model::Node& node = fabric_.nodes[at.node];
  return node.guid == Guid{info.node_guid} && node.type == type_of(info) && node.port_count() == info.num_ports &&
         at.port == entry_port(info);
}

void Cabling::note_sighting(PortRef from, const NodeInfo& info) {
  seen_at(from).behind = info;
  const auto& peer = fabric_.port(from).peer;
  if (peer && !shows(info, *peer)) disconnect(from);
}

void Cabling::note_link(PortRef at, bool is_up) {
  seen_at(at).is_down = !is_up;
  if (is_up) return;
  seen_at(at).behind.reset();
  if (fabric_.port(at).peer) disconnect(at);
}

const NodeInfo* Cabling::sighting(PortRef from) const {
  const auto& behind = seen_at(from).behind;
  return behind ? &*behind : nullptr;
}

std::optional<PortRef> Cabling::find_far_end(PortRef from) const {
  const NodeInfo& info = seen_at(from).behind.value();
  std::optional<PortRef> possible;
  for (const NodeId id : nodes_with(Guid{info.node_guid})) {
    const PortRef to{id, entry_port(info)};
    if (!shows(info, to) || fabric_.port(to).peer || seen_at(to).is_down) continue;
    const NodeInfo* back = sighting(to);
    if (back != nullptr && shows(*back, from)) return to;
    if (back == nullptr && !possible) possible = to;
  }
  return possible;
}

bool Cabling::has_lookalike(PortRef from) const {
  const NodeInfo& info = seen_at(from).behind.value();
  return std::ranges::any_of(nodes_with(fabric_.nodes[from.node].guid), [&](NodeId id) {
    const model::Node& node = fabric_.nodes[id];
    return from.port <= node.port_count() && node.ports[from.port].peer && shows(info, *node.ports[from.port].peer);
  });
}

void Cabling::connect(PortRef from, PortRef to) {
  fabric_.connect(from, to);
  if (fabric_.nodes[to.node].is_switch()) paths_.note_new_cable();
}

void Cabling::disconnect(PortRef at) {
  const PortRef peer = *fabric_.port(at).peer;
  fabric_.port(at).peer = fabric_.port(peer).peer = std::nullopt;
  disputes_.insert(peer);
  paths_.reroute();
}

std::optional<PortRef> Cabling::take_dispute() {
  while (!disputes_.empty()) {
    const PortRef from = disputes_.extract(disputes_.begin()).value();
    if (seen_at(from).behind && !fabric_.port(from).peer) return from;
  }
  return std::nullopt;
}

}  // namespace ibsh::collect
