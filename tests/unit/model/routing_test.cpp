// The per-destination work against following every pair's route by itself.

#include <map>
#include <random>

#include "routing/audit.h"
#include "routing/load.h"
#include "routing/min_hop.h"
#include "routing/shortest_paths.h"
#include "routing/trace.h"
#include "tests/support/fabrics.h"

namespace ibsh::routing {
namespace {

using model::Fabric;
using model::NodeId;
using model::PortRef;

constexpr unsigned switches = 8;
constexpr unsigned hosts = 14;
constexpr unsigned switch_ports = 40;

/// Cabled at random and routed by min-hop; then some entries are spoilt, and some LIDs of one switch forgotten.
Fabric spoilt_fabric(unsigned seed, std::uint8_t lmc) {
  std::mt19937 random(seed);
  const auto below = [&](std::size_t limit) { return static_cast<NodeId>(random() % limit); };
  Fabric fabric;
  std::vector<PortNumber> last_port(switches + hosts);
  const auto cable = [&](NodeId a, NodeId b) { fabric.connect({a, ++last_port[a]}, {b, ++last_port[b]}); };
  for (NodeId id = 0; id < switches + hosts; ++id) {
    model::Node& node = fabric.nodes.emplace_back();
    node.type = id < switches ? wire::NodeType::switch_node : wire::NodeType::ca;
    node.guid = node.system_guid = Guid{id + 1};
    node.name = fmt::format("n{}", id);
    node.ports.resize(node.is_switch() ? switch_ports : 2);
    model::Port& port = node.ports[node.is_switch() ? 0 : 1];
    port.lid = Lid{static_cast<std::uint16_t>((id + 1) << lmc)};
    port.lmc = node.is_switch() ? 0 : lmc;
    for (unsigned cables = node.is_switch() ? 2 : 1; id > 0 && cables > 0; --cables)
      cable(id, below(std::min(id, switches)));
  }
  route_min_hop(fabric);
  for (NodeId id = 0; id < switches; ++id) {
    auto tables = std::make_shared<model::Forwarding>(*fabric.nodes[id].forwarding);
    for (unsigned i = 0; i < 3U << lmc; ++i) {
      const NodeId port = below(last_port[id] + 3U);
      tables->lft[below(tables->lft.size())] =
          port > last_port[id] + 1U ? wire::no_route : static_cast<PortNumber>(port);
    }
    if (id == seed % switches) tables->unknown = {{16, 19}};
    fabric.nodes[id].forwarding = tables;
  }
  return fabric;
}

struct Count {
  std::map<Fate, Pairs> pairs;
  std::map<PortRef, std::uint64_t> load;
};

Count count_route_by_route(const SwitchGraph& graph) {
  Count count;
  for (const EndPort& from : graph.end_ports()) {
    for (const EndPort& to : graph.end_ports()) {
      for (unsigned offset = 0; offset < to.lid_count && from.at != to.at; ++offset) {
        const Path path =
            trace_unicast(graph.fabric(), from.at, to.at, Lid{static_cast<std::uint16_t>(to.first_lid + offset)});
        if (path.fate != Fate::delivered) {
          Pairs& pairs = count.pairs[path.fate];
          std::uint64_t& with_switch = from.is_host || to.is_host ? pairs.mixed : pairs.switches;
          ++(from.is_host && to.is_host ? pairs.hosts : with_switch);
        } else if (from.is_host && to.is_host) {
          for (const Hop& hop : path.hops) ++count.load[{hop.node, *hop.out_port}];
        }
      }
    }
  }
  return count;
}

TEST(Audit, CountsThePairsThatTracingEachFinds) {
  std::set<Fate> met;
  for (unsigned seed = 0; seed < 40; ++seed) {
    const Fabric fabric = spoilt_fabric(seed, 0);
    const SwitchGraph graph(fabric);
    const Audit audit = audit_routes(graph, false);
    std::map<Fate, Pairs> found{{Fate::unknown, audit.unknown}};
    for (const RouteFault& fault : audit.faults) {
      Pairs& pairs = found[fault.fate];
      pairs = {pairs.hosts + fault.pairs.hosts, pairs.mixed + fault.pairs.mixed, pairs.switches + fault.pairs.switches};
      met.insert(fault.fate);
    }
    std::erase_if(found, [](const auto& entry) { return entry.second == Pairs(); });
    EXPECT_EQ(found, count_route_by_route(graph).pairs) << seed;
  }
  EXPECT_THAT(met, testing::ElementsAre(Fate::missing, Fate::dead_port, Fate::wrong_target, Fate::loop));
}

TEST(Load, IsWhatTracingEachRouteAddsUpTo) {
  for (unsigned seed = 0; seed < 10; ++seed) {
    const Fabric fabric = spoilt_fabric(seed, 2);
    const SwitchGraph graph(fabric);
    const Load load = measure_load(graph);
    std::map<PortRef, std::uint64_t> found;
    for (Channel channel = 0; channel < graph.channel_count(); ++channel) {
      if (load.routes[channel] > 0) found[graph.port_of(channel)] = load.routes[channel];
    }
    EXPECT_EQ(found, count_route_by_route(graph).load) << seed;
    EXPECT_EQ(load.delivered + load.broken + load.unknown, hosts * (hosts - 1) * 4);
  }
}

TEST(Forwarding, KnowsOnlyWhatWasMarked) {
  model::Forwarding tables;
  for (const model::LidRange range : {model::LidRange{64, 127}, {0, 9}, {120, 200}, {0xbfff, 0xc01f}})
    tables.mark_known(range);
  EXPECT_EQ(tables.unknown, (std::vector<model::LidRange>{{10, 63}, {201, 0xbffe}, {0xc020, 0xfffe}}));
  EXPECT_TRUE(tables.knows_all({64, 200}));
  EXPECT_FALSE(tables.knows_all({64, 201}));
}

/// Every walk of just so many links from one switch to another, as the ports that it leaves by.
std::vector<std::vector<PortRef>> walks_of(const Fabric& fabric, NodeId from, NodeId to, unsigned length) {
  std::vector<std::vector<PortRef>> walks;
  if (length == 0 && from == to) walks.emplace_back();
  for (const PortNumber port : length == 0 ? std::vector<PortNumber>() : fabric.nodes[from].linked_ports()) {
    const NodeId next = fabric.port({from, port}).peer->node;
    if (!fabric.nodes[next].is_switch()) continue;
    for (std::vector<PortRef>& walk : walks_of(fabric, next, to, length - 1)) {
      walk.push_back({from, port});
      walks.push_back(std::move(walk));
    }
  }
  return walks;
}

TEST(AdaptiveRouting, CoversJustTheShortestWalks) {
  std::size_t most_walks = 0;
  for (unsigned seed = 0; seed < 40; ++seed) {
    Fabric fabric = spoilt_fabric(seed, 0);
    route_min_hop(fabric);
    const SwitchGraph graph(fabric);
    const PortRef from{switches, 1};
    const PortRef to{switches + 1, 1};
    std::vector<std::vector<PortRef>> walks;
    for (unsigned length = 0; length < switches && walks.empty(); ++length)
      walks = walks_of(fabric, home_of(fabric, from).node, home_of(fabric, to).node, length);
    std::set<PortRef> expected{from, home_of(fabric, to)};
    for (const auto& walk : walks) expected.insert(walk.begin(), walk.end());
    most_walks = std::max(most_walks, walks.size());

    const AdaptivePaths found = trace_adaptive(graph, from, to, *fabric.port(to).lid);
    std::set<PortRef> crossed{from, home_of(fabric, to)};
    for (const Path& path : found.paths) {
      for (const model::Link& link : links_of(fabric, path)) crossed.insert(link.a);
    }
    EXPECT_EQ(crossed, expected) << seed;
    EXPECT_EQ(found.count, walks.size()) << seed;
  }
  EXPECT_GT(most_walks, 3);
}

}  // namespace
}  // namespace ibsh::routing
