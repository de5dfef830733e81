#include "routing/min_hop.h"

#include "routing/hops.h"

namespace ibsh::routing {
namespace {

using model::Fabric;
using model::NodeId;
using model::PortRef;

struct Destination {
  Lid lid;
  unsigned lid_count;
  PortRef home;  ///< the switch port that it hangs on; port 0 for a switch itself
};

/// OpenSM compares GUIDs in network order, which on x86 is with their bytes reversed.
std::uint64_t sort_key(Guid guid) { return __builtin_bswap64(guid.value); }

std::vector<Destination> destinations_in_order(const Fabric& fabric, std::vector<NodeId> switches) {
  std::vector<std::vector<PortRef>> end_ports(fabric.nodes.size());
  for (const NodeId id : switches) {
    for (const model::Port& port : fabric.nodes[id].ports) {
      if (port.peer && !fabric.nodes[port.peer->node].is_switch()) end_ports[id].push_back(*port.peer);
    }
  }
  std::ranges::sort(switches, {}, [&](NodeId id) { return sort_key(fabric.nodes[id].guid); });
  std::vector<NodeId> fullest_first = switches;
  std::ranges::stable_sort(fullest_first, std::greater(), [&](NodeId id) { return end_ports[id].size(); });

  std::vector<Destination> destinations;
  const auto add = [&](PortRef at) {
    const model::Port& port = fabric.port(at);
    if (port.lid) destinations.push_back({*port.lid, 1U << port.lmc, port.peer.value_or(at)});
  };
  for (const NodeId id : fullest_first) std::ranges::for_each(end_ports[id], add);
  for (const NodeId id : switches) add({id, 0});
  return destinations;
}

std::vector<PortNumber> candidates(const Fabric& fabric, const HopTable& table, NodeId from, NodeId to) {
  std::vector<PortNumber> ports;
  const model::Node& node = fabric.nodes[from];
  for (std::size_t number = 1; number < node.ports.size(); ++number) {
    const auto& peer = node.ports[number].peer;
    if (peer && fabric.nodes[peer->node].is_switch() && table.hops(peer->node, to) < table.hops(from, to)) {
      ports.push_back(static_cast<PortNumber>(number));
    }
  }
  return ports;
}

Lft route_switch(const Fabric& fabric, const HopTable& table, NodeId id, const std::vector<Destination>& destinations) {
  std::size_t size = 1;
  unsigned most_lids = 0;
  for (const Destination& destination : destinations) {
    size = std::max<std::size_t>(size, destination.lid.value + destination.lid_count);
    most_lids = std::max(most_lids, destination.lid_count);
  }
  Lft lft(size, wire::no_route);
  std::vector<unsigned> load(fabric.nodes[id].ports.size());
  NodeId home = id;
  std::vector<PortNumber> towards_home;
  for (unsigned offset = 0; offset < most_lids; ++offset) {
    for (const Destination& destination : destinations) {
      if (offset >= destination.lid_count) continue;
      if (home != destination.home.node) towards_home = candidates(fabric, table, id, destination.home.node);
      home = destination.home.node;
      if (home != id && towards_home.empty()) continue;
      const PortNumber port = home == id ? destination.home.port
                                         : std::ranges::min(towards_home, {}, [&](PortNumber p) { return load[p]; });
      lft[destination.lid.value + offset] = port;
      if (destination.home.port != 0) ++load[port];
    }
  }
  return lft;
}

}  // namespace

std::vector<Lft> plan_min_hop(const Fabric& fabric) {
  const HopTable table(fabric);
  const auto destinations = destinations_in_order(fabric, table.switches());
  std::vector<Lft> tables(fabric.nodes.size());
  for (const NodeId id : table.switches()) tables[id] = route_switch(fabric, table, id, destinations);
  return tables;
}

}  // namespace ibsh::routing
