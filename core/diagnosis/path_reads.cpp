#include "diagnosis/path_reads.h"

#include "collect/collector.h"
#include "collect/tables.h"
#include "readings/counters.h"

namespace ibsh::diagnosis {

using model::PortRef;
using model::Topic;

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
  if (!live) return;
  std::map<model::NodeId, std::set<PortNumber>> only;
  for (const PortRef at : ports) {
    if (at.port != 0) only[at.node].insert(at.port);
  }
  collect::collect(live->engine, fabric, {readings::Counters::topic}, live->now(), {.only = only});
}

}  // namespace ibsh::diagnosis
