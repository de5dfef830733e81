#include "model/shape/joined_planes.h"

#include <algorithm>

#include "model/names.h"
#include "model/pairing.h"
#include "model/planes.h"

namespace ibsh::model {

JoinedPlanes::JoinedPlanes(const Fabric& whole) : whole_(whole) {
  const Planes planes(whole);
  if (planes.ports().empty()) return;
  Fabric& joined = joined_.emplace(whole);
  for (const auto& chips : planes.switches()) {
    for (const NodeId id : std::span(chips).subspan(1)) {
      first_chips_[id] = chips.front();
      joined.nodes[id].type = wire::NodeType::router;
      std::ranges::fill(joined.nodes[id].ports, Port());
    }
    const std::string name = short_name(whole.nodes[chips.front()]);
    joined.nodes[chips.front()].name = name.substr(0, name.rfind("/U"));
  }
  find_first_planes(planes);
  for (const auto& cable : unplug_planes()) plug_in(cable.front());
  joined.gaps.clear();
  for (const PortRef end : open_ends(whole)) {
    const PortRef at = port_of(end);
    if (joined.port(at).peer) continue;
    joined.port(at).info.reset();
    joined.gaps.push_back({at});
  }
}

NodeId JoinedPlanes::node_of(NodeId id) const {
  const auto found = first_chips_.find(id);
  return found != first_chips_.end() ? found->second : id;
}

PortRef JoinedPlanes::port_of(PortRef at) const {
  const auto found = first_planes_.find(at);
  return found != first_planes_.end() ? found->second : at;
}

void JoinedPlanes::find_first_planes(const Planes& planes) {
  // On an adapter, and on a switch of one chip, the planes of a cable are ports in a row.
  const auto start_of_row = [](PortRef at, std::uint8_t plane) {
    return plane > 0 && plane <= at.port ? PortRef{at.node, static_cast<PortNumber>(at.port - plane + 1)} : at;
  };
  for (const auto& port : planes.ports()) {
    for (const PortRef at : port) {
      const NodeId id = node_of(at.node);
      if (at.port > whole_.nodes[id].port_count()) continue;
      first_planes_[at] = whole_.nodes[id].is_switch() ? PortRef{id, at.port} : start_of_row(at, whole_.port(at).plane);
    }
    for (const PortRef at : port) {
      const auto& peer = whole_.port(at).peer;
      if (!peer || !planes.of(*peer).empty() || rate_of(whole_, {at, *peer}).speed != wire::xdr) continue;
      const PortRef first = start_of_row(*peer, whole_.port(at).plane);
      const auto& holder = whole_.port(first).peer;
      if (!holder || port_of(*holder) == port_of(at)) first_planes_[*peer] = first;
    }
  }
}

/// Returns the planes of each cable. Those with most come first, so that a stray plane finds its socket taken.
std::vector<std::vector<Link>> JoinedPlanes::unplug_planes() {
  std::map<std::pair<PortRef, PortRef>, std::vector<Link>> by_sockets;
  for (Link link : whole_.links()) {
    if (port_of(link.b) < port_of(link.a)) std::swap(link.a, link.b);
    const PortRef a = port_of(link.a);
    const PortRef b = port_of(link.b);
    const bool is_inside = first_chips_.contains(a.node) || first_chips_.contains(b.node);
    if (!is_inside && !first_planes_.contains(link.a) && !first_planes_.contains(link.b)) continue;
    joined_->port(link.a) = joined_->port(link.b) = Port();
    if (!is_inside) by_sockets[{a, b}].push_back(link);
  }
  std::vector<std::vector<Link>> cables;
  cables.reserve(by_sockets.size());
  for (auto& entry : by_sockets) cables.push_back(std::move(entry.second));
  std::ranges::stable_sort(cables, std::greater(), [](const auto& cable) { return cable.size(); });
  return cables;
}

void JoinedPlanes::plug_in(const Link& plane) {
  const PortRef a = port_of(plane.a);
  const PortRef b = port_of(plane.b);
  if (joined_->port(a).peer || joined_->port(b).peer) return;
  wire::Rate rate = rate_of(whole_, plane);
  if (rate.speed == wire::xdr) rate.width = wire::width_4x;
  joined_->port(a) = {.peer = b, .rate = rate};
  joined_->port(b) = {.peer = a, .rate = rate};
}

}  // namespace ibsh::model
