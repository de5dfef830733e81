#include "routing/outage.h"

#include "routing/load.h"

namespace ibsh::routing {
namespace {

using model::Fabric;
using model::PortRef;

void unplug(Fabric& fabric, PortRef at) {
  for (const PortRef end : {fabric.port(at).peer.value_or(at), at}) {
    model::Port& port = fabric.port(end);
    port.peer.reset();
    if (!port.info) port.info = wire::PortInfo{};
    set_state(*port.info, wire::PortState::down);
    set_phys_state(*port.info, wire::PhysState::polling);
  }
}

/// By switch, whether it is in the part of the fabric that has the most hosts; of equal parts, the local port's.
std::vector<bool> main_part(const SwitchGraph& graph) {
  const Fabric& fabric = graph.fabric();
  const SwitchIndex local = graph.index_of(fabric.port(fabric.origin).peer.value_or(fabric.origin).node);
  std::vector<SwitchIndex> part_of(graph.size(), no_switch);
  std::vector<std::pair<std::size_t, bool>> weights(graph.size());
  for (SwitchIndex start = 0; start < graph.size(); ++start) {
    for (std::vector<SwitchIndex> pending{start}; !pending.empty();) {
      const SwitchIndex here = pending.back();
      pending.pop_back();
      if (part_of[here] != no_switch) continue;
      part_of[here] = start;
      weights[start].second |= here == local;
      for (const Exit& exit : graph.exits(here)) {
        weights[start].first += exit.is_to_end_port ? 1 : 0;
        if (exit.next != no_switch && exit.passage == Passage::open) pending.push_back(exit.next);
      }
    }
  }
  const auto heaviest = static_cast<SwitchIndex>(std::ranges::max_element(weights) - weights.begin());
  std::vector<bool> is_inside;
  is_inside.reserve(part_of.size());
  for (const SwitchIndex part : part_of) is_inside.push_back(part == heaviest);
  return is_inside;
}

/// Before the SM has swept.
void assess(const Fabric& fabric, Outage& outage) {
  const SwitchGraph before(fabric);
  const SwitchGraph after(outage.after);
  const Load load = measure_load(before);
  outage.routes = load.delivered;
  outage.most_routes = most_routes(before, load);
  outage.unknown_routes = load.unknown;
  outage.lost_routes = load.delivered - measure_load(after).delivered;
  const std::vector<bool> was_inside = main_part(before);
  const std::vector<bool> is_inside = main_part(after);
  for (const EndPort& end : before.end_ports()) {
    const bool stays = is_inside[end.home] && (!end.is_cabled() || outage.after.port(end.at).peer);
    if (stays) continue;
    if (end.is_host && was_inside[end.home]) outage.cut_off.push_back(end.at);
    const auto& manager = fabric.port(end.at).manager;
    outage.cuts_off_sm |= manager ? manager->state == wire::SmState::master : fabric.claims_sm(end.at);
    // The SM takes away the routes to what it no longer finds.
    outage.after.port(end.at).lid.reset();
  }
}

}  // namespace

Outage predict_outage(const Fabric& fabric, std::span<const model::Match> down, MinHopOptions options) {
  Outage outage{.after = fabric};
  for (const model::Match& match : down) {
    for (const PortNumber port : match.port ? std::vector{*match.port} : fabric.nodes[match.node].linked_ports())
      unplug(outage.after, {match.node, port});
  }
  assess(fabric, outage);
  options.keeps_existing = true;
  route_min_hop(outage.after, options);
  return outage;
}

}  // namespace ibsh::routing
