#include "model/planes.h"

#include "model/traits.h"

namespace ibsh::model {
namespace {

using Chips = std::vector<NodeId>;

bool is_one_xdr_lane(const wire::Rate& rate) {
  return rate.speed == wire::xdr && rate.width == wire::widths.front().code;
}

bool is_same_address(const Port& a, const Port& b) {
  if (a.lid && b.lid && *a.lid != *b.lid) return false;
  return (a.guid && a.guid == b.guid) || (a.plane != 0 && b.plane != 0 && a.lid && b.lid);
}

/// The last plane of a port that is up has none to share an address with, but shows by its rate.
bool shows_planes(const Fabric& fabric, NodeId id) {
  const Node& node = fabric.nodes[id];
  if (node.is_switch() || node.port_count() < 2) return false;
  const std::vector<PortNumber> linked = node.linked_ports();
  return std::ranges::any_of(linked, [&](PortNumber number) {
    const Port& port = node.ports[number];
    if (node.port_count() >= most_planes && port.peer && is_one_xdr_lane(rate_of(fabric, {{id, number}, *port.peer})))
      return true;
    return number != linked.front() && is_same_address(port, node.ports[linked.front()]);
  });
}

bool is_xdr_switch(const Fabric& fabric, const Node& node) {
  constexpr std::uint16_t quantum3 = 0xd2f4;
  const auto tells = [&](const Port& port) {
    return port.rate.speed == wire::xdr ||
           (port.peer && !fabric.nodes[port.peer->node].is_switch() && fabric.port(*port.peer).plane != 0);
  };
  return node.is_switch() && (node.device_id == quantum3 || std::ranges::any_of(node.ports, tells));
}

/// "MF0;leaf1:Q3400_RA" and 2 for "MF0;leaf1:Q3400_RA/U2"; nothing and 0 without such an ending.
std::pair<std::string_view, std::uint8_t> system_and_unit(const Node& node) {
  const std::string_view text = node.description ? std::string_view(*node.description) : "";
  const std::size_t cut = text.rfind("/U");
  if (cut == std::string_view::npos || cut + 3 != text.size() || text.back() < '1' || text.back() > '4') return {};
  return {text.substr(0, cut), static_cast<std::uint8_t>(text.back() - '0')};
}

/// Chips are of one system by their system GUID or, where that does not tell, by their descriptions.
std::vector<Chips> systems_among(const Fabric& fabric, const Chips& chips) {
  std::map<Guid, Chips> by_guid;
  for (const NodeId id : chips) by_guid[fabric.nodes[id].system_guid].push_back(id);
  std::map<std::pair<Guid, std::string_view>, Chips> systems;
  for (const NodeId id : chips) {
    const Node& node = fabric.nodes[id];
    const std::size_t sharers = by_guid[node.system_guid].size();
    if (sharers > 1 && sharers <= most_planes) {
      systems[{node.system_guid, {}}].push_back(id);
    } else if (const std::string_view name = system_and_unit(node).first; !name.empty()) {
      systems[{{}, name}].push_back(id);
    }
  }
  std::vector<Chips> found;
  for (auto& [key, system] : systems) {
    if (system.size() > 1 && system.size() <= most_planes) found.push_back(std::move(system));
  }
  return found;
}

/// The far ends of one port on all chips of a system, but for those inside it.
std::vector<PortRef> far_ends(const Fabric& fabric, const Chips& chips, std::size_t port) {
  std::vector<PortRef> ends;
  for (const NodeId id : chips) {
    const auto& ports = fabric.nodes[id].ports;
    const auto peer = port < ports.size() ? ports[port].peer : std::nullopt;
    if (peer && std::ranges::count(chips, peer->node) == 0 && !is_aggregation_node(fabric.nodes[peer->node]))
      ends.push_back(*peer);
  }
  return ends;
}

/// Whether most ports lead to one place on all chips. The two halves of a Q3200 are switches of their own.
bool is_cabled_in_step(const Fabric& fabric, const Chips& chips) {
  const Node& first = fabric.nodes[chips.front()];
  if (first.description.value_or("").find(":Q32") != std::string::npos) return false;
  int lead = 0;
  for (std::size_t port = 1; port < first.ports.size(); ++port) {
    const std::vector<PortRef> ends = far_ends(fabric, chips, port);
    if (ends.size() < 2) continue;
    const bool agrees = fabric.nodes[ends[0].node].is_switch()
                            ? ends[0].port == ends[1].port && ends[0].node != ends[1].node
                            : is_same_port(fabric, ends[0], ends[1]);
    lead += agrees ? 1 : -1;
  }
  return lead > 0;
}

void number_chips(Fabric& fabric, Chips chips) {
  // The ports past these join the chips, or serve their management.
  constexpr std::size_t data_ports = 144;
  std::ranges::sort(chips, {}, [&](NodeId id) { return fabric.nodes[id].guid; });
  std::set<std::uint8_t> units;
  for (const NodeId id : chips) units.insert(system_and_unit(fabric.nodes[id]).second);
  const bool has_units = units.size() == chips.size() && !units.contains(0);
  std::uint8_t rank = 0;
  for (const NodeId id : chips) {
    Node& node = fabric.nodes[id];
    const std::uint8_t plane = has_units ? system_and_unit(node).second : ++rank;
    for (std::size_t number = 1; number < node.ports.size() && number <= data_ports; ++number) {
      const auto& peer = node.ports[number].peer;
      const bool is_inside =
          peer && (std::ranges::count(chips, peer->node) > 0 || is_aggregation_node(fabric.nodes[peer->node]));
      if (!is_inside) node.ports[number].plane = plane;
    }
  }
}

}  // namespace

void number_planes(Fabric& fabric) {
  for (NodeId id = 0; id < fabric.nodes.size(); ++id) {
    if (!shows_planes(fabric, id)) continue;
    auto& ports = fabric.nodes[id].ports;
    for (std::size_t number = 1; number < ports.size(); ++number)
      ports[number].plane = static_cast<std::uint8_t>(((number - 1) % most_planes) + 1);
  }
  Chips chips;
  for (NodeId id = 0; id < fabric.nodes.size(); ++id) {
    if (is_xdr_switch(fabric, fabric.nodes[id])) chips.push_back(id);
  }
  for (const Chips& system : systems_among(fabric, chips)) {
    if (is_cabled_in_step(fabric, system)) number_chips(fabric, system);
  }
}

std::uint8_t plane_of_chip(const Node& node) {
  return node.is_switch() ? std::ranges::max_element(node.ports, {}, &Port::plane)->plane : std::uint8_t{0};
}

bool is_same_port(const Fabric& fabric, PortRef a, PortRef b) {
  return a == b ||
         (a.node == b.node && !fabric.nodes[a.node].is_switch() && is_same_address(fabric.port(a), fabric.port(b)));
}

std::vector<PortRef> planes_at(const Fabric& fabric, PortRef end) {
  const Node& node = fabric.nodes[end.node];
  std::vector<PortRef> planes;
  if (!node.is_switch() && node.port_count() > 1) {
    for (const PortNumber number : node.linked_ports()) {
      if (is_same_port(fabric, end, {end.node, number})) planes.push_back({end.node, number});
    }
  }
  if (planes.empty()) planes.push_back(end);
  return planes;
}

bool is_plane(const Fabric& fabric, const Link& link) {
  return fabric.port(link.a).plane != 0 || fabric.port(link.b).plane != 0 || is_one_xdr_lane(rate_of(fabric, link));
}

CableSummary summary_of(const Fabric& fabric, std::span<const Link> cable) {
  const wire::Rate first = rate_of(fabric, cable.front());
  CableSummary whole{{}, first.speed, state_of(fabric, cable.front())};
  if (first.width) whole.width = to_string(*first.width);
  if (cable.size() == 1) return whole;
  std::optional<double> lanes = 0;
  for (const Link& link : cable) {
    const wire::Rate rate = rate_of(fabric, link);
    const auto gbps = wire::nominal_gbps({rate.width, wire::sdr});
    lanes = lanes && gbps
                ? std::optional(*lanes + (*gbps / *wire::nominal_gbps({wire::widths.front().code, wire::sdr})))
                : std::nullopt;
    if (!rate.speed || (whole.speed && rank(*rate.speed) < rank(*whole.speed))) whole.speed = rate.speed;
    whole.state = std::min(whole.state, state_of(fabric, link));
  }
  whole.width = lanes ? std::optional(fmt::format("{:g}x", *lanes)) : std::nullopt;
  return whole;
}

Planes::Planes(const Fabric& fabric) : fabric_(fabric) {
  const auto has_planes = [](const Node& node) { return std::ranges::any_of(node.ports, &Port::plane); };
  if (std::ranges::none_of(fabric.nodes, has_planes)) return;
  std::vector<NodeId> order = fabric.nodes_in_order();
  std::erase_if(order, [&](NodeId id) { return !has_planes(fabric.nodes[id]); });
  const auto adapters = std::ranges::find_if(order, [&](NodeId id) { return !fabric.nodes[id].is_switch(); });
  switches_ = systems_among(fabric, {order.begin(), adapters});
  for (Chips& chips : switches_) {
    std::ranges::sort(chips, {}, [&](NodeId id) { return plane_of_chip(fabric.nodes[id]); });
    std::map<PortNumber, std::vector<PortRef>> by_number;
    for (const NodeId id : chips) {
      for (std::size_t number = 1; number < fabric.nodes[id].ports.size(); ++number) {
        const PortRef at{id, static_cast<PortNumber>(number)};
        if (fabric.port(at).plane != 0) by_number[at.port].push_back(at);
      }
    }
    for (auto& entry : by_number) add(std::move(entry.second));
  }
  for (const NodeId id : std::span(adapters, order.end())) {
    for (const PortNumber number : fabric.nodes[id].linked_ports()) {
      if (!places_.contains({id, number})) add(planes_at(fabric, {id, number}));
    }
  }
}

void Planes::add(std::vector<PortRef> planes) {
  for (const PortRef at : planes) places_.emplace(at, ports_.size());
  ports_.push_back(std::move(planes));
}

std::span<const PortRef> Planes::of(PortRef at) const {
  const auto found = places_.find(at);
  return found == places_.end() ? std::span<const PortRef>() : ports_[found->second];
}

PortRef Planes::socket_of(PortRef at) const { return of(at).empty() ? PortRef{at.node, 0} : of(at).front(); }

std::vector<std::vector<Link>> Planes::cables() const {
  std::vector<std::vector<Link>> all;
  std::map<std::pair<PortRef, PortRef>, std::size_t> places;
  for (const Link& link : fabric_.links()) {
    std::size_t place = all.size();
    if (!of(link.a).empty() || !of(link.b).empty())
      place = places.try_emplace(std::minmax({socket_of(link.a), socket_of(link.b)}), place).first->second;
    if (place == all.size()) all.emplace_back();
    all[place].push_back(link);
  }
  return all;
}

}  // namespace ibsh::model
