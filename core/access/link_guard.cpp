#include "access/link_guard.h"

#include "routing/hops.h"

namespace ibsh::access {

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
  if (const auto route = routing::route_avoiding(fabric, at.node, at)) {
    const mgmt::SmpClient detour(context.engine, *route, device.smp.label());
    if (Guid{detour.get<wire::NodeInfo>().node_guid} != device.guid()) {
      fail(ErrorKind::target, "{} is no longer at {}: the fabric is changing", device.smp.label(), to_string(*route));
    }
    return {detour.reading_until_stable()};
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

}  // namespace ibsh::access
