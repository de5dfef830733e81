#include "diagnosis/path_reads.h"

#include "checks/physical.h"
#include "collect/collector.h"
#include "collect/tables.h"
#include "readings/bit_errors.h"
#include "readings/counters.h"
#include "readings/module.h"

namespace ibsh::diagnosis {

using model::PortRef;
using model::Topic;

namespace {

std::map<model::NodeId, std::set<PortNumber>> by_node(const std::set<PortRef>& ports) {
  std::map<model::NodeId, std::set<PortNumber>> numbers;
  for (const PortRef at : ports) {
    if (at.port != 0) numbers[at.node].insert(at.port);
  }
  return numbers;
}

}  // namespace

void read_entries(const std::optional<LiveFabric>& live, model::Fabric& fabric, std::span<const Lid> lids) {
  if (!live || !live->reads_tables || lids.empty()) return;
  collect::read_tables(live->engine, live->settings, fabric,
                       {lids.front().is_unicast() ? Topic::routes : Topic::multicast}, lids);
}

std::set<PortRef> ports_on(const model::Fabric& fabric, std::span<const routing::Path> paths) {
  std::set<PortRef> ports;
  for (const routing::Path& path : paths) {
    for (const model::Link& link : links_of(fabric, path)) ports.insert({link.a, link.b});
  }
  return ports;
}

std::vector<Problem> gaps_at(const model::Fabric& fabric, const std::set<PortRef>& ports) {
  std::vector<Problem> problems;
  for (const model::Gap& gap : fabric.gaps) {
    const model::Node& node = fabric.nodes[gap.at.node];
    const bool is_of_node = gap.at.port == 0 && std::ranges::count(ports, gap.at.node, &PortRef::node) > 0;
    if (is_of_node || ports.contains(gap.at)) problems.push_back({node.guid, node.name, gap.at.port, gap.what});
  }
  return problems;
}

void read_counters_at(const std::optional<LiveFabric>& live, model::Fabric& fabric, const std::set<PortRef>& ports) {
  if (live) collect::collect(live->engine, fabric, {readings::Counters::topic}, live->now(), {.only = by_node(ports)});
}

void read_physical_at(const std::optional<LiveFabric>& live, model::Fabric& fabric, const std::set<PortRef>& ports) {
  if (!live) return;
  collect::collect(live->engine, fabric, {readings::BitErrors::topic, readings::Module::topic}, live->now(),
                   {.only = by_node(ports), .detail = {readings::Depth::glance}});
  const std::set<PortRef> suspects = checks::suspect_ports(fabric, {});
  if (suspects.empty()) return;
  collect::collect(live->engine, fabric, checks::topics_of_suspects(), live->now(),
                   {.only = by_node(suspects), .detail = {readings::Depth::full}, .keeps_the_rest = true});
}

}  // namespace ibsh::diagnosis
