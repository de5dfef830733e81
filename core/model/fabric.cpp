#include "model/fabric.h"

#include <fmt/format.h>

#include <cstring>
#include <numeric>
#include <tuple>

#include "model/names.h"

namespace ibsh::model {

std::vector<PortNumber> Node::linked_ports() const {
  std::vector<PortNumber> numbers;
  for (std::size_t number = 1; number < ports.size(); ++number) {
    const Port& port = ports[number];
    if (port.peer || (port.info && wire::has_link(*port.info))) numbers.push_back(static_cast<PortNumber>(number));
  }
  return numbers;
}

void Fabric::connect(PortRef a, PortRef b) {
  port(a).peer = b;
  port(b).peer = a;
}

void Fabric::number_twins() {
  std::map<Guid, std::uint16_t> seen;
  for (Node& node : nodes) node.twin = seen[node.guid]++;
}

std::vector<NodeId> Fabric::nodes_in_order() const {
  std::vector<NodeId> order(nodes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [this](NodeId left, NodeId right) {
    const Node& a = nodes[left];
    const Node& b = nodes[right];
    if (a.is_switch() != b.is_switch()) return a.is_switch();
    const int by_name = strverscmp(a.name.c_str(), b.name.c_str());
    return by_name != 0 ? by_name < 0 : std::tie(a.guid, left) < std::tie(b.guid, right);
  });
  return order;
}

std::vector<Link> Fabric::links() const {
  std::vector<Link> links;
  std::vector<bool> listed(nodes.size());
  for (const NodeId id : nodes_in_order()) {
    for (const PortNumber number : nodes[id].linked_ports()) {
      const auto& peer = nodes[id].ports[number].peer;
      if (peer && !listed[peer->node] && (peer->node != id || peer->port >= number)) {
        links.push_back({{id, number}, *peer});
      }
    }
    listed[id] = true;
  }
  return links;
}

std::optional<DirectedRoute> Fabric::route_to(PortRef at) const {
  const auto& peer = port(at).peer;
  if (!nodes[at.node].is_switch() && at != origin && peer) {
    const Node& before = nodes[peer->node];
    const bool forwards = before.is_switch() || *peer == origin;
    if (forwards && before.route && !before.route->is_full()) return before.route->then(peer->port);
  }
  return nodes[at.node].route;
}

bool Fabric::is_disputed(Guid guid) const { return std::ranges::count(gaps, guid, &Gap::disputed) > 0; }

bool Fabric::is_routable(PortRef at) const {
  return std::ranges::all_of(std::array{origin, at}, [this](PortRef end) {
    const auto& info = port(end).info;
    return nodes[end.node].is_switch() || !info || wire::state_of(*info) == wire::PortState::active;
  });
}

bool Fabric::claims_sm(PortRef at) const {
  const auto& info = port(at).info;
  return info && nodes[at.node].is_switch() == (at.port == 0) && (info->capability_mask & wire::capability::is_sm) != 0;
}

std::string to_string(Gap::Kind kind) {
  constexpr std::array names{"unread", "silent", "changed", "twin"};
  const auto code = static_cast<std::size_t>(kind);
  return code < names.size() ? names[code] : wire::unknown_code(code);
}

std::string Fabric::label(PortRef at) const { return panel_name(nodes[at.node], at.port); }

wire::Rate rate_of(const Fabric& fabric, const Link& link) {
  const wire::Rate& a = fabric.port(link.a).rate;
  const wire::Rate& b = fabric.port(link.b).rate;
  // FDR10 reads as QDR on a device that cannot be asked about it.
  const bool prefer_b = !a.speed || (a.speed == wire::qdr && b.speed == wire::fdr10);
  return {a.width ? a.width : b.width, prefer_b ? b.speed : a.speed};
}

std::optional<wire::PortState> state_of(const Fabric& fabric, const Link& link) {
  const auto& a = fabric.port(link.a).info;
  const auto& b = fabric.port(link.b).info;
  if (!a || !b) return std::nullopt;
  const auto [lower, higher] = std::minmax({wire::state_of(*a), wire::state_of(*b)});
  // A code without a name must not hide behind the other end's Active.
  return higher > wire::PortState::active ? higher : lower;
}

}  // namespace ibsh::model
