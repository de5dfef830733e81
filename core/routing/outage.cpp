#include "routing/outage.h"

#include <map>

#include "model/planes.h"
#include "model/traits.h"
#include "routing/shortest_paths.h"
#include "routing/trace.h"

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

/// The sets of switches that links join. Each is named by its first switch.
struct Pieces {
  Pieces(const SwitchGraph& graph, bool needs_active_links) : of(graph.size(), no_switch), weights(graph.size()) {
    const SwitchIndex local = graph.index_of(home_of(graph.fabric(), graph.fabric().origin).node);
    for (SwitchIndex start = 0; start < graph.size(); ++start) {
      for (std::vector<SwitchIndex> pending{start}; !pending.empty();) {
        const SwitchIndex here = pending.back();
        pending.pop_back();
        if (of[here] != no_switch) continue;
        of[here] = start;
        weights[start].second |= here == local;
        for (const Exit& exit : graph.exits(here)) {
          weights[start].first += exit.is_to_end_port ? 1 : 0;
          if (exit.next != no_switch && (!needs_active_links || exit.passage == Passage::open))
            pending.push_back(exit.next);
        }
      }
    }
  }

  std::vector<SwitchIndex> of;                        ///< by switch
  std::vector<std::pair<std::size_t, bool>> weights;  ///< by piece: its hosts, and whether the local port is on it
};

/// By switch, whether it is parted from the heaviest remnant of the piece that it was in. Cables count in any state, so
/// that a fabric in Init has pieces too; and Active links count alone, since a spare in Init carries nothing.
std::vector<bool> parted_switches(const SwitchGraph& before, const SwitchGraph& after) {
  std::vector<bool> is_parted(before.size());
  for (const bool needs_active_links : {false, true}) {
    const Pieces old(before, needs_active_links);
    const Pieces left(after, needs_active_links);
    std::map<SwitchIndex, SwitchIndex> heirs;
    for (SwitchIndex index = 0; index < before.size(); ++index) {
      SwitchIndex& heir = heirs.try_emplace(old.of[index], left.of[index]).first->second;
      if (left.weights[left.of[index]] > left.weights[heir]) heir = left.of[index];
    }
    for (SwitchIndex index = 0; index < before.size(); ++index) {
      if (left.of[index] != heirs[old.of[index]]) is_parted[index] = true;
    }
  }
  return is_parted;
}

/// A port is cut off once all its planes are in `lost`.
void cut_off(const Fabric& fabric, PortRef end, std::set<PortRef>& lost, Outage& outage) {
  // The SM takes away the routes to what it no longer finds.
  outage.after.port(end).lid.reset();
  lost.insert(end);
  const std::vector<PortRef> planes = planes_at(fabric, end);
  if (!std::ranges::all_of(planes, [&](PortRef plane) { return lost.contains(plane); })) return;
  end = planes.front();
  const model::Node& node = fabric.nodes[end.node];
  if (!node.is_switch() && !is_aggregation_node(node)) outage.cut_off.push_back(end);
  const auto& manager = fabric.port(end).manager;
  outage.cuts_off_sm |= manager ? manager->state == wire::SmState::master : fabric.claims_sm(end);
}

/// Before the SM has swept.
void assess(const Fabric& fabric, bool is_adaptive, Outage& outage) {
  const SwitchGraph before(fabric);
  const SwitchGraph after(outage.after);
  const Load load = measure_load(before, is_adaptive);
  if (is_adaptive) outage.routes_at_risk = routes_at_risk(before, after);
  outage.routes = load.delivered;
  outage.most_routes = most_routes(before, load);
  outage.unknown_routes = load.unknown;
  outage.lost_routes = load.delivered - measure_load(after).delivered;
  outage.broken_routes = load.broken;
  const std::vector<bool> is_parted = parted_switches(before, after);
  const auto is_on_parted_switch = [&](PortRef at) {
    return before.index_of(at.node) != no_switch && is_parted[before.index_of(at.node)];
  };
  std::set<PortRef> lost;
  for (const model::NodeId id : fabric.nodes_in_order()) {
    if (is_on_parted_switch({id, 0})) cut_off(fabric, {id, 0}, lost, outage);
    const std::vector<PortNumber> kept = outage.after.nodes[id].linked_ports();
    for (const PortNumber number : fabric.nodes[id].linked_ports()) {
      const PortRef at{id, number};
      const bool is_unplugged = std::ranges::count(kept, number) == 0;
      if (!fabric.port(at).peer && (is_unplugged || is_on_parted_switch(at))) outage.blind_ports.push_back(at);
      if (!fabric.nodes[id].is_switch() && (is_unplugged || is_on_parted_switch(home_of(fabric, at))))
        cut_off(fabric, at, lost, outage);
    }
  }
}

}  // namespace

Outage assess_outage(const Fabric& fabric, std::span<const model::Match> down, bool is_adaptive) {
  Outage outage{.after = fabric};
  const model::Planes planes(fabric);
  for (const model::Match& match : down) {
    for (const PortNumber port : match.port ? std::vector{*match.port} : fabric.nodes[match.node].linked_ports())
      unplug(outage.after, {match.node, port});
    if (!match.port) continue;
    for (const PortRef end : {PortRef{match.node, *match.port}, home_of(fabric, {match.node, *match.port})}) {
      for (const PortRef plane : planes.of(end)) unplug(outage.after, plane);
    }
  }
  assess(fabric, is_adaptive, outage);
  return outage;
}

Outage predict_outage(const Fabric& fabric, std::span<const model::Match> down, MinHopOptions options,
                      bool is_adaptive) {
  Outage outage = assess_outage(fabric, down, is_adaptive);
  options.keeps_existing = true;
  route_min_hop(outage.after, options);
  return outage;
}

}  // namespace ibsh::routing
