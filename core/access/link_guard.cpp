#include "access/link_guard.h"

#include "base/text.h"
#include "model/lid_owners.h"
#include "routing/hops.h"

namespace ibsh::access {
namespace {

using model::Fabric;
using model::NodeId;
using model::PortRef;

bool is_active_cable(const Fabric& fabric, PortRef at) {
  const auto& peer = fabric.port(at).peer;
  return peer && state_of(fabric, {at, *peer}) == wire::PortState::active;
}

/// By node: whether the local port reaches it over the cables that are `usable`.
std::vector<bool> reached_over(const Fabric& fabric, const std::function<bool(PortRef)>& usable) {
  std::vector<bool> is_reached(fabric.nodes.size());
  is_reached[fabric.origin.node] = true;
  for (std::vector<NodeId> frontier{fabric.origin.node}; !frontier.empty();) {
    const NodeId id = frontier.back();
    frontier.pop_back();
    for (const PortNumber number : fabric.nodes[id].linked_ports()) {
      const PortRef exit{id, number};
      const auto& peer = fabric.port(exit).peer;
      if (!peer || is_reached[peer->node] || !(fabric.nodes[id].is_switch() || exit == fabric.origin) || !usable(exit))
        continue;
      is_reached[peer->node] = true;
      frontier.push_back(peer->node);
    }
  }
  return is_reached;
}

/// What is cut off without the cable at `at`, if that is more than one adapter. A second cable that is not Active
/// carries no traffic, so it saves nothing.
std::optional<std::string> switches_cut_off(const Fabric& fabric, PortRef at) {
  for (const bool must_be_active : {false, true}) {
    const auto usable = [&](PortRef exit) { return !must_be_active || is_active_cable(fabric, exit); };
    const auto before = reached_over(fabric, usable);
    const auto after =
        reached_over(fabric, [&](PortRef exit) { return usable(exit) && exit != at && fabric.port(exit).peer != at; });
    std::vector<NodeId> switches;
    std::size_t hosts = 0;
    for (const NodeId id : fabric.nodes_in_order()) {
      if (!before[id] || after[id]) continue;
      if (fabric.nodes[id].is_switch()) switches.push_back(id);
      hosts += fabric.nodes[id].is_switch() ? 0U : 1U;
    }
    if (switches.empty()) continue;
    return fmt::format(
        "{} and {}",
        switches.size() == 1 ? fabric.nodes[switches.front()].name : fmt::format("{} switches", switches.size()),
        counted(hosts, "host"));
  }
  return std::nullopt;
}

std::vector<PortRef> sm_ports(const Fabric& fabric) {
  std::vector<PortRef> ports;
  for (NodeId id = 0; id < fabric.nodes.size(); ++id) {
    for (std::size_t number = 0; number < fabric.nodes[id].ports.size(); ++number) {
      if (const PortRef at{id, static_cast<PortNumber>(number)}; fabric.claims_sm(at)) ports.push_back(at);
    }
  }
  return ports;
}

bool has_sm(engine::Engine& engine, const Fabric& fabric, wire::SmState state) {
  return std::ranges::any_of(sm_ports(fabric), [&](PortRef at) {
    const engine::Reply reply = engine.call(
        mgmt::smp_request(fabric.route_to(at).value_or(DirectedRoute()), wire::Method::get, wire::SmInfo::id));
    return reply.ok() && static_cast<wire::SmState>(wire::sm_info::state.get(reply.attribute<wire::SmInfo>())) == state;
  });
}

/// What else than the link itself is lost, if anything is.
std::optional<std::string> wider_harm(engine::Engine& engine, const Fabric& fabric, PortRef at, Outage outage) {
  if (outage == Outage::brief) {
    if (!is_active_cable(fabric, at) || has_sm(engine, fabric, wire::SmState::master)) return std::nullopt;
    return "would stay in Init and carry no traffic, because no master SM answers";
  }
  if (const auto lost = switches_cut_off(fabric, at))
    return fmt::format("is the last link to {}, which would be cut off", *lost);
  const std::vector<PortRef> managers = sm_ports(fabric);
  if (managers.size() == 1 && (managers.front() == at || managers.front() == fabric.port(at).peer))
    return fmt::format("is the link of {}, the only SM: the fabric would have none",
                       fabric.nodes[managers[0].node].name);
  return std::nullopt;
}

}  // namespace

Approach approach_link(const Context& context, const Device& device, PortNumber port, Outage outage, bool is_forced) {
  const auto refuse = [&](std::string_view why) {
    if (!is_forced) fail(ErrorKind::refused, "{}/{} {}. Add -force to do it anyway", device.smp.label(), port, why);
  };
  // Only a new sweep will do: another way to the target may have gone a moment ago.
  const model::Fabric& fabric = context.sweep();
  const auto node = std::ranges::find(fabric.nodes, device.guid(), &model::Node::guid);
  if (node == fabric.nodes.end() || fabric.is_disputed(device.guid()) || port > node->port_count()) {
    refuse("has no certain place in the fabric, so it may be the link that this host is attached through");
    return {device.smp, true};
  }
  const model::PortRef at{static_cast<model::NodeId>(node - fabric.nodes.begin()), port};
  const auto peer = fabric.port(at).peer;
  if (at == fabric.origin || peer == fabric.origin) {
    refuse("is the link that this host is attached through: without it, the fabric is out of reach");
  }
  if (const auto harm = is_forced ? std::nullopt : wider_harm(context.engine, fabric, at, outage)) refuse(*harm);
  if (const auto route = routing::route_avoiding(fabric, at.node, at)) {
    const mgmt::SmpClient detour(context.engine, *route, device.smp.label());
    if (Guid{detour.get<wire::NodeInfo>().node_guid} != device.guid()) {
      fail(ErrorKind::target, "{} is no longer at {}: the fabric is changing", device.smp.label(), to_string(*route));
    }
    return {detour.for_changing(device.guid())};
  }
  if (!peer) return {device.smp, true};
  if (outage == Outage::lasting) {
    refuse(fmt::format(
        "is the only way from here to that node, so it could not be enabled again. The other end, {}, can be",
        fabric.label(*peer)));
  }
  const auto near_route = routing::route_avoiding(fabric, peer->node, at);
  if (!near_route) return {device.smp, true};
  return {device.smp, true,
          Approach::Witness{{context.engine, *near_route, fabric.nodes[peer->node].name}, peer->port}};
}

void require_free_lids(const Context& context, const Device& device, PortNumber port, const wire::PortInfo& wanted) {
  const auto base = assigned_lid(wanted.base_lid);
  // A local port without a link has no fabric to sweep.
  const bool is_alone = Guid{device.info.port_guid} == context.engine.port().guid && !device.is_switch() &&
                        !has_link(device.smp.get<wire::PortInfo>(context.engine.port().number));
  if (!base || is_alone) return;
  const Fabric& fabric = context.sweep();
  const model::LidOwners owners(fabric);
  const auto [first, last] = model::lid_range(*base, static_cast<std::uint8_t>(wire::port_info::lmc.get(wanted)));
  for (Lid lid = first; lid <= last; ++lid.value) {
    for (const PortRef owner : owners.of(lid)) {
      if (fabric.nodes[owner.node].guid == device.guid() && owner.port == port) continue;
      fail(ErrorKind::refused,
           "{} has LID {} already, and packets for it would reach only one of the two. Add -force to do it anyway",
           fabric.label(owner), lid.value);
    }
  }
}

void require_standby_sm(const Context& context, const Device& master) {
  if (has_sm(context.engine, context.sweep(), wire::SmState::standby)) return;
  fail(ErrorKind::refused,
       "{} is the master SM, and no standby answers: the fabric would have no SM. Add -force to do it anyway",
       master.smp.label());
}

}  // namespace ibsh::access
