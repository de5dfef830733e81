#include "diagnosis/outage_summary.h"

#include "base/text.h"
#include "checks/family.h"
#include "readings/adaptive_routing.h"
#include "routing/load.h"

namespace ibsh::diagnosis {

using model::Fabric;
using model::NodeId;

std::vector<std::string> labels_of(const Fabric& fabric, std::span<const model::PortRef> ports) {
  std::vector<std::string> labels;
  for (const model::PortRef at : ports) labels.push_back(fabric.label(at));
  return labels;
}

std::string verdict_on(const Fabric& fabric, const routing::Outage& outage) {
  std::vector<std::string> losses;
  if (!outage.cut_off.empty())
    losses.push_back(fmt::format("{} cut off ({})", counted(outage.cut_off.size(), "host port"),
                                 checks::some_of(labels_of(fabric, outage.cut_off))));
  if (!outage.blind_ports.empty())
    losses.push_back(fmt::format("what is behind {} is unknown, and may be cut off",
                                 checks::some_of(labels_of(fabric, outage.blind_ports))));
  std::string text = losses.empty() ? "no host is cut off" : join(losses, "; ");
  text += fmt::format("; {} of {} between hosts lost", outage.lost_routes, counted(outage.routes, "route"));
  if (checks::lacks_sm(fabric)) {
    text += "; no master SM runs, so nothing will mend the routes";
  } else {
    text += outage.cuts_off_sm ? "; the master SM is cut off, so nothing is mended unless a standby takes over"
                               : " until the SM sweeps";
  }
  if (outage.routes_at_risk)
    text += fmt::format("; under adaptive routing {} may cross a lost cable", *outage.routes_at_risk);
  if (outage.broken_routes > 0) text += fmt::format("; {} more broken already", outage.broken_routes);
  if (outage.unknown_routes > 0) text += fmt::format("; {} more unknown", outage.unknown_routes);
  return text;
}

NodeId place_of(const Fabric& fabric, Guid guid, PortNumber port) {
  const auto node = std::ranges::find(fabric.nodes, guid, &model::Node::guid);
  if (node == fabric.nodes.end() || fabric.is_disputed(guid) || port > node->port_count())
    fail(ErrorKind::target, "{} has no certain place in the fabric", to_string(guid));
  return static_cast<NodeId>(node - fabric.nodes.begin());
}

std::string outage_in_brief(const Fabric& fabric, const model::Match& down) {
  const bool is_adaptive = readings::routes_adaptively(fabric).value_or(false);
  const routing::Outage outage = routing::predict_outage(fabric, {&down, 1}, {}, is_adaptive);
  std::string text = verdict_on(fabric, outage);
  if (!checks::lacks_sm(fabric)) {
    const routing::SwitchGraph after(outage.after);
    text += fmt::format("; the busiest link then carries {} (now {})",
                        counted(most_routes(after, measure_load(after, is_adaptive)), "route"), outage.most_routes);
  }
  return fabric.gaps.empty() ? text : text + "; part of the fabric was not seen";
}

void sort_by_weight(const Fabric& fabric, std::vector<NodeId>& nodes) {
  const routing::SwitchGraph graph(fabric);
  const routing::Load load = measure_load(graph);
  std::ranges::stable_sort(nodes, std::greater(), [&](NodeId id) {
    const routing::SwitchIndex index = graph.index_of(id);
    std::pair<std::uint32_t, std::uint64_t> weight;
    if (index == routing::no_switch) return weight;
    weight.first = graph.live_hosts(index);
    for (const std::uint64_t routes :
         std::span(load.routes).subspan(graph.channel(index, 0), graph.exits(index).size()))
      weight.second += routes;
    return weight;
  });
}

}  // namespace ibsh::diagnosis
