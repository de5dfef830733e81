#include "routing/trace.h"

#include <fmt/format.h>

#include <ranges>

#include "model/planes.h"
#include "routing/hops.h"
#include "routing/shortest_paths.h"

namespace ibsh::routing {
namespace {

using model::Fabric;
using model::PortRef;

Path ended(Path path, Fate fate, std::string why) {
  path.fate = fate;
  path.why = std::move(why);
  return path;
}

/// The path as it ends at `exit`, unless that is open.
std::optional<Path> stopped_at(const Fabric& fabric, const Path& path, PortRef exit) {
  switch (passage_at(fabric, exit)) {
    case Passage::dead: return ended(path, Fate::dead_port, fabric.label(exit) + " " + why_dead(fabric, exit));
    case Passage::unknown:
      return ended(path, Fate::unknown, fmt::format("what is behind {} is unknown", fabric.label(exit)));
    case Passage::open: break;
  }
  return std::nullopt;
}

Path arrived(const Fabric& fabric, Path path, PortRef at, PortRef to) {
  if (is_same_port(fabric, at, to)) return path;
  return ended(std::move(path), Fate::wrong_target,
               fmt::format("it is delivered to {}, not to {}", fabric.label(at), fabric.label(to)));
}

/// The path, if it ends before any switch.
std::optional<Path> without_switches(const Fabric& fabric, PortRef from, PortRef to) {
  Path path{from};
  if (is_same_port(fabric, from, to)) return path;
  if (fabric.nodes[from.node].is_switch()) return std::nullopt;
  if (auto stopped = stopped_at(fabric, path, from)) return stopped;
  const PortRef peer = *fabric.port(from).peer;
  if (fabric.nodes[peer.node].is_switch()) return std::nullopt;
  return arrived(fabric, path, peer, to);
}

/// Continues a path that enters a node at `entry`.
Path follow_tables(const Fabric& fabric, Path path, PortRef entry, PortRef to, Lid lid) {
  for (;;) {
    const model::Node& node = fabric.nodes[entry.node];
    if (!node.is_switch()) return arrived(fabric, path, entry, to);
    if (std::ranges::count(path.hops, entry.node, &Hop::node) > 0)
      return ended(path, Fate::loop, fmt::format("it comes back to {}", node.name));
    path.hops.push_back({entry.node, entry.port, {}});
    const model::Forwarding& tables = tables_of(node);
    if (!tables.knows(lid.value))
      return ended(path, Fate::unknown, fmt::format("{}'s entry for LID {} is unknown", node.name, lid.value));
    const PortRef exit{entry.node, tables.out_port(lid.value)};
    if (exit.port == wire::no_route)
      return ended(path, Fate::missing, fmt::format("{} has no route to LID {}", node.name, lid.value));
    path.hops.back().out_port = exit.port;
    if (exit.port == 0) return arrived(fabric, path, exit, to);
    if (auto stopped = stopped_at(fabric, path, exit)) return *std::move(stopped);
    entry = *fabric.port(exit).peer;
  }
}

/// The way by which a group's packet first reaches each switch.
struct Flood {
  Flood(const SwitchGraph& graph, PortRef entry, Lid mlid) : ways(graph.size()) {
    reached.push_back(graph.index_of(entry.node));
    ways[reached[0]] = {{entry.node, entry.port, {}}};
    for (std::size_t i = 0; i < reached.size(); ++i) {
      const SwitchIndex here = reached[i];
      const model::Forwarding& tables = tables_of(graph.node(here));
      is_known &= tables.knows(mlid.value);
      for (const PortNumber port : tables.out_ports(mlid.value)) {
        const Exit& exit = graph.exits(here)[port];
        is_known &= exit.passage != Passage::unknown;
        if (exit.passage != Passage::open || exit.next == no_switch || !ways[exit.next].empty()) continue;
        ways[exit.next] = ways[here];
        ways[exit.next].back().out_port = port;
        ways[exit.next].push_back({graph.id(exit.next), exit.arrival, {}});
        reached.push_back(exit.next);
      }
    }
  }

  std::vector<std::vector<Hop>> ways;
  std::vector<SwitchIndex> reached;
  bool is_known = true;
};

}  // namespace

PortRef home_of(const Fabric& fabric, PortRef end) { return fabric.port(end).peer.value_or(end); }

std::string why_dead(const Fabric& fabric, PortRef at) {
  if (at.port >= fabric.nodes[at.node].ports.size()) return "does not exist";
  const model::Port& port = fabric.port(at);
  if (port.info && wire::phys_state_of(*port.info) == wire::PhysState::disabled) return "is disabled";
  if (!port.info && !port.peer) return "has no cable";
  if (port.info && !wire::has_link(*port.info)) return "has no link";
  const bool is_this_end = port.info && wire::state_of(*port.info) != wire::PortState::active;
  return fmt::format("has a link that is {}, not Active",
                     to_string(wire::state_of(*(is_this_end ? port : fabric.port(*port.peer)).info)));
}

Path trace_unicast(const Fabric& fabric, PortRef from, PortRef to, Lid lid) {
  if (auto path = without_switches(fabric, from, to)) return *std::move(path);
  return follow_tables(fabric, {from}, home_of(fabric, from), to, lid);
}

AdaptivePaths trace_adaptive(const SwitchGraph& graph, PortRef from, PortRef to, Lid lid) {
  const Fabric& fabric = graph.fabric();
  AdaptivePaths found;
  if (without_switches(fabric, from, to)) return found;
  const PortRef entry = home_of(fabric, from);
  const SwitchIndex start = graph.index_of(entry.node);
  ShortestPaths paths(graph);
  for (const PortRef plane : planes_at(fabric, to)) {
    const SwitchIndex home = graph.index_of(home_of(fabric, plane).node);
    if (home == no_switch) continue;
    paths.aim_at(home);
    if (std::ranges::count(paths.order(), start) > 0) break;
  }
  std::map<SwitchIndex, std::pair<std::vector<Hop>, std::uint64_t>> reached;  // by one way, and by how many
  reached[start] = {{{entry.node, entry.port, {}}}, 1};
  for (const SwitchIndex here : std::views::reverse(paths.order())) {
    if (!reached.contains(here)) continue;
    const auto& [way, count] = reached[here];
    if (here == paths.order().front()) found.count = count;
    // A switch without an entry has nothing to choose from.
    if (tables_of(graph.node(here)).out_port(lid.value) == wire::no_route) continue;
    for (const PortNumber port : paths.choices(here)) {
      const Exit& exit = graph.exits(here)[port];
      Path path{from, way};
      path.hops.back().out_port = port;
      found.paths.push_back(follow_tables(fabric, path, {graph.id(exit.next), exit.arrival}, to, lid));
      path.hops.push_back({graph.id(exit.next), exit.arrival, {}});
      std::uint64_t& ways = reached.try_emplace(exit.next, std::move(path.hops), 0).first->second.second;
      ways += std::min(count, all_ones(63) - ways);
    }
  }
  return found;
}

Path trace_multicast(const Fabric& fabric, PortRef from, PortRef to, Lid mlid) {
  if (auto path = without_switches(fabric, from, to)) return *std::move(path);
  const SwitchGraph graph(fabric);
  const PortRef goal = home_of(fabric, to);
  const SwitchIndex home = graph.index_of(goal.node);
  if (home == no_switch) return ended({from}, Fate::missing, fabric.label(to) + " is on no switch");
  const Flood flood(graph, home_of(fabric, from), mlid);
  const HopTable hops(graph);
  const SwitchIndex last =
      std::ranges::min(flood.reached, {}, [&](SwitchIndex each) { return hops.hops_to(home)[each]; });
  Path path{from, flood.ways[last]};
  const model::Node& node = graph.node(last);
  for (const PortNumber port : last == home ? std::vector{goal.port} : hops.candidates(last, home)) {
    if (!std::ranges::binary_search(tables_of(node).out_ports(mlid.value), port)) continue;
    path.hops.back().out_port = port;
    return port == 0 ? path : stopped_at(fabric, path, {graph.id(last), port}).value_or(path);
  }
  if (last == home ? !tables_of(node).knows(mlid.value) : !flood.is_known)
    return ended(path, Fate::unknown, fmt::format("not all of the tree of MLID {:#x} is known", mlid.value));
  for (const PortNumber port : tables_of(node).out_ports(mlid.value)) {
    const Exit& exit = graph.exits(last)[port];
    if (last == home || exit.passage != Passage::dead || exit.is_to_end_port) continue;
    path.hops.back().out_port = port;
    return *stopped_at(fabric, path, {graph.id(last), port});
  }
  return ended(path, Fate::missing,
               fmt::format("{} does not forward MLID {:#x} {} {}", node.name, mlid.value,
                           last == home ? "to" : "towards", fabric.label(to)));
}

std::vector<model::Link> links_of(const Fabric& fabric, const Path& path) {
  std::vector<model::Link> links;
  const auto cross = [&](PortRef exit) {
    if (exit.port < fabric.nodes[exit.node].ports.size() && fabric.port(exit).peer)
      links.push_back({exit, *fabric.port(exit).peer});
  };
  cross(path.from);
  for (const Hop& hop : path.hops) {
    if (hop.out_port) cross({hop.node, *hop.out_port});
  }
  return links;
}

}  // namespace ibsh::routing
