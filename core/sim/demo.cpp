#include "sim/demo.h"

#include <fmt/format.h>

#include "model/node_names.h"
#include "model/target.h"

namespace ibsh::sim {
namespace {

using model::NodeId;
using model::PortRef;

constexpr unsigned leaves = 4;
constexpr unsigned spines = 2;
constexpr unsigned hosts_per_leaf = 4;
constexpr unsigned cables_per_spine = 2;
constexpr unsigned switch_ports = 40;
/// The last leaf is this old, so that there is a switch to try the sector and I2C methods on.
constexpr std::uint16_t infiniscale4_pci_id = 0xbd36;

NodeId add_node(model::Fabric& fabric, wire::NodeType type, std::string description) {
  const auto id = static_cast<NodeId>(fabric.nodes.size());
  model::Node& node = fabric.nodes.emplace_back();
  node.type = type;
  node.guid = node.system_guid = Guid{0x0002c90300de0000U + std::uint64_t{0x10} * (id + 1)};
  node.description = std::move(description);
  node.ports.resize((node.is_switch() ? switch_ports : 1) + 1);
  node.ports[node.is_switch() ? 0 : 1].guid = Guid{node.guid.value + (node.is_switch() ? 0 : 1)};
  return id;
}

model::Fabric fat_tree() {
  model::Fabric fabric;
  std::map<NodeId, PortNumber> last_port;
  const auto cable = [&](NodeId a, NodeId b) {
    const PortRef end{a, ++last_port[a]};
    fabric.connect(end, {b, ++last_port[b]});
    fabric.port(end).rate = {wire::width_4x, wire::hdr};
  };
  for (unsigned spine = 1; spine <= spines; ++spine)
    add_node(fabric, wire::NodeType::switch_node, fmt::format("spine{}", spine));
  unsigned hosts = 0;
  for (unsigned number = 1; number <= leaves; ++number) {
    const NodeId leaf = add_node(fabric, wire::NodeType::switch_node, fmt::format("leaf{}", number));
    if (number == leaves) fabric.nodes[leaf].device_id = infiniscale4_pci_id;
    for (unsigned i = 0; i < hosts_per_leaf; ++i)
      cable(leaf, add_node(fabric, wire::NodeType::ca, fmt::format("host{}", ++hosts)));
    for (unsigned i = 0; i < spines * cables_per_spine; ++i) cable(leaf, i / cables_per_spine);
  }
  model::NodeNames().apply(fabric);
  fabric.origin = {model::find_named(fabric, "host1").front().node, 1};
  return fabric;
}

/// The link has never run faster, nor dropped.
void limit_from_the_start(Network& network, PortRef at, std::string_view rate) {
  network.limit_cable(at, wire::parse_rate(rate));
  for (const PortRef end : {at, *network.across(at)})
    network.device(end.node).board.environment.physical.ports.erase(end.port);
}

/// Both ends of a cable agree on what crossed it.
void plant_traffic(Network& network) {
  constexpr std::uint64_t units_per_packet = 512;
  std::uint64_t packets = 0;
  const auto send = [&](PortRef from, PortRef to) {
    packets = (packets + 7'368'787) % 40'000'000 + 1'000'000;
    for (const auto& [end, direction] : {std::pair(from, "xmit"), std::pair(to, "rcv")}) {
      auto& counters = network.port(end).counters;
      counters[wire::counter_index(fmt::format("{}_bytes", direction))] = packets * units_per_packet;
      counters[wire::counter_index(fmt::format("{}_packets", direction))] = packets;
      counters[wire::counter_index(fmt::format("unicast_{}_packets", direction))] = packets;
    }
  };
  for (const model::Link& link : network.topology().links()) {
    network.port(link.a).counters = network.port(link.b).counters = {};
    send(link.a, link.b);
    send(link.b, link.a);
  }
}

}  // namespace

std::unique_ptr<Simulator> make_demo() {
  auto simulator = std::make_unique<Simulator>(fat_tree());
  Network& network = simulator->network();
  const auto at = [&](std::string_view name, PortNumber port) {
    return PortRef{model::find_named(network.topology(), name).front().node, port};
  };
  limit_from_the_start(network, at("leaf2", 5), "2x");
  limit_from_the_start(network, at("leaf3", 2), "EDR");
  // IPoIB's broadcast group, and a small one.
  std::vector<PortRef> hosts;
  for (unsigned host = 1; host <= leaves * hosts_per_leaf; ++host) hosts.push_back(at(fmt::format("host{}", host), 1));
  simulator->manager().set_members(Lid::first_multicast, hosts);
  simulator->manager().set_members(Lid::first_multicast + 1, {at("host1", 1), at("host2", 1), at("host9", 1)});
  plant_traffic(network);
  network.port(at("host7", 1)).counters[wire::counter_index("symbol_errors")] = 412;
  network.port(at("spine2", 7)).counters[wire::counter_index("link_error_recovery")] = 255;
  // A marginal link: FEC still hides its one bad lane from the PMA counters.
  const PortRef marginal = at("leaf3", 8);
  plant_errors(network.device(marginal.node), marginal.port, {7e-6, 8e-14, 2}, simulator->now());
  return simulator;
}

}  // namespace ibsh::sim
