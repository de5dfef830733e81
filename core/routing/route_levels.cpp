#include "routing/route_levels.h"

#include "routing/cycle.h"
#include "wire/virtual_lanes.h"

namespace ibsh::routing {
namespace {

/// Calls `visit` with the tree of each LID of a host, until it returns false.
void for_each_host_tree(const SwitchGraph& graph, const std::function<bool(const RouteTree&, Lid)>& visit) {
  RouteTree tree(graph);
  for (const EndPort& to : destinations_in(graph)) {
    for (unsigned offset = 0; offset < to.lid_count && to.is_host; ++offset) {
      const Lid lid{static_cast<std::uint16_t>(to.first_lid + offset)};
      tree.grow(to, lid.value);
      if (!visit(tree, lid)) return;
    }
  }
}

bool has_turn(const RouteTree& tree, SwitchIndex from) {
  return tree.senders_at(from) > 0 && tree[from].hops >= 2 && tree.fate_from(from) != Fate::loop;
}

/// By switch; null for one without a live host.
std::vector<const EndPort*> first_hosts(const SwitchGraph& graph) {
  std::vector<const EndPort*> hosts(graph.size());
  for (const EndPort& end : graph.end_ports()) {
    if (end.is_host && end.is_live && hosts[end.home] == nullptr) hosts[end.home] = &end;
  }
  return hosts;
}

unsigned lane_of(const model::Port& out, PortNumber in_port, unsigned sl, bool uses_qos) {
  if (uses_qos && out.qos) {
    for (const model::SlMap& map : out.qos->sl2vl) {
      if (std::ranges::count(map.in_ports, in_port) > 0) return static_cast<unsigned>(wire::vl_of_sl(sl).get(map.vls));
    }
  }
  return sl % (out.info ? wire::operational_vls(*out.info) : std::nullopt).value_or(wire::highest_vl);
}

}  // namespace

std::vector<HostRoute> routes_closing_a_loop(const SwitchGraph& graph) {
  CreditGraph credits(graph, false);
  for_each_host_tree(graph, [&](const RouteTree& tree, Lid /*lid*/) {
    credits.add(tree);
    return true;
  });
  const std::vector<Lane> loop = credits.find_loop();
  if (loop.empty()) return {};
  std::set<std::pair<Channel, Channel>> turns;
  for (std::size_t i = 0; i < loop.size(); ++i) turns.emplace(loop[i].channel, loop[(i + 1) % loop.size()].channel);
  const std::vector<const EndPort*> hosts = first_hosts(graph);
  std::vector<HostRoute> routes;
  for_each_host_tree(graph, [&](const RouteTree& tree, Lid lid) {
    for (SwitchIndex from = 0; from < graph.size(); ++from) {
      if (!has_turn(tree, from)) continue;
      std::size_t taken = 0;
      for (SwitchIndex here = from; tree[here].next != no_switch; here = tree[here].next)
        taken += turns.erase({tree[here].exit, tree[tree[here].next].exit});
      if (taken > 0) routes.push_back({graph.id(from), Lid{hosts[from]->first_lid}, lid});
    }
    return !turns.empty();
  });
  return routes;
}

std::vector<HostRoute> routes_with_turns(const SwitchGraph& graph, std::size_t most) {
  const std::vector<const EndPort*> hosts = first_hosts(graph);
  std::vector<HostRoute> routes;
  for_each_host_tree(graph, [&](const RouteTree& tree, Lid lid) {
    for (SwitchIndex from = 0; from < graph.size(); ++from) {
      if (has_turn(tree, from)) routes.push_back({graph.id(from), Lid{hosts[from]->first_lid}, lid});
    }
    return routes.size() <= most;
  });
  if (routes.size() > most) routes.clear();
  return routes;
}

std::size_t count_levels(const SwitchGraph& graph) {
  std::set<std::uint8_t> levels;
  for (SwitchIndex index = 0; index < graph.size(); ++index) {
    const auto& known = tables_of(graph.node(index)).levels;
    if (!known) continue;
    for (const model::RouteLevel& route : *known) levels.insert(route.sl);
  }
  return levels.size();
}

LoopByLevel find_loop_by_level(const SwitchGraph& graph, bool uses_qos) {
  constexpr unsigned lanes = wire::service_levels;
  const std::vector<const EndPort*> hosts = first_hosts(graph);
  std::map<std::uint32_t, std::set<std::uint32_t>> awaited;
  const auto add_route = [&](const RouteTree& tree, SwitchIndex from, unsigned sl) {
    std::optional<std::uint32_t> held;
    PortNumber in_port = hosts[from]->home_port;
    for (SwitchIndex here = from; tree[here].next != no_switch; here = tree[here].next) {
      const unsigned vl = lane_of(graph.node(here).ports[tree[here].port], in_port, sl, uses_qos);
      if (vl == wire::highest_vl) break;
      const std::uint32_t lane = (tree[here].exit * lanes) + vl;
      if (held) awaited[*held].insert(lane);
      held = lane;
      in_port = graph.exit_at(tree[here].exit).arrival;
    }
  };
  LoopByLevel found;
  for_each_host_tree(graph, [&](const RouteTree& tree, Lid lid) {
    for (SwitchIndex from = 0; from < graph.size(); ++from) {
      if (!has_turn(tree, from)) continue;
      const auto sl = tables_of(graph.node(from)).level_of(lid.value);
      if (sl) add_route(tree, from, *sl);
      found.is_whole &= sl.has_value();
    }
    return true;
  });
  std::vector<std::uint32_t> starts;
  starts.reserve(awaited.size());
  for (const auto& entry : awaited) starts.push_back(entry.first);
  const auto successors = [&](std::uint32_t lane) { return std::vector(awaited[lane].begin(), awaited[lane].end()); };
  for (const std::uint32_t lane : find_cycle(std::size_t{graph.channel_count()} * lanes, starts, successors))
    found.loop.push_back({lane / lanes, lane % lanes});
  return found;
}

}  // namespace ibsh::routing
