#include "routing/shortest_paths.h"

#include <cmath>
#include <ranges>

#include "routing/route_tree.h"

namespace ibsh::routing {
namespace {

constexpr std::uint32_t out_of_reach = ~std::uint32_t{0};

/// By switch, the LIDs of the live hosts on it.
std::vector<std::uint32_t> host_lids_by_home(const SwitchGraph& graph) {
  std::vector<std::uint32_t> lids(graph.size());
  for (const EndPort& end : destinations_in(graph)) lids[end.home] += end.is_host ? end.lid_count : 0U;
  return lids;
}

/// The hosts on a switch that send to each LID at `home`.
std::uint64_t senders_towards(const SwitchGraph& graph, SwitchIndex index, SwitchIndex home) {
  return graph.live_hosts(index) - (index == home && graph.live_hosts(index) > 0 ? 1 : 0);
}

}  // namespace

ShortestPaths::ShortestPaths(const SwitchGraph& graph, Cables cables) : graph_(graph), cables_(cables) {}

void ShortestPaths::aim_at(SwitchIndex home) {
  hops_.assign(graph_.size(), out_of_reach);
  hops_[home] = 0;
  order_.assign(1, home);
  for (std::size_t i = 0; i < order_.size(); ++i) {
    const SwitchIndex here = order_[i];
    for (const Exit& exit : graph_.exits(here)) {
      if (!is_usable(here, exit) || hops_[exit.next] != out_of_reach || graph_.are_apart(exit.next, home)) continue;
      hops_[exit.next] = hops_[here] + 1;
      order_.push_back(exit.next);
    }
  }
}

std::vector<PortNumber> ShortestPaths::choices(SwitchIndex from) const {
  const auto exits = graph_.exits(from);
  std::vector<PortNumber> ports;
  for (std::size_t number = 1; number < exits.size() && hops_[from] != out_of_reach; ++number) {
    if (leads_nearer(from, exits[number])) ports.push_back(static_cast<PortNumber>(number));
  }
  return ports;
}

void spread_evenly(const SwitchGraph& graph, Load& load) {
  const std::vector<std::uint32_t> lids = host_lids_by_home(graph);
  std::vector<double> routes(graph.channel_count());
  std::vector<std::uint32_t> destinations(graph.channel_count());
  ShortestPaths paths(graph);
  for (SwitchIndex home = 0; home < graph.size(); ++home) {
    if (lids[home] == 0) continue;
    paths.aim_at(home);
    std::vector<double> arriving(graph.size());
    for (const SwitchIndex here : std::views::reverse(paths.order())) {
      const double leaving = arriving[here] + static_cast<double>(senders_towards(graph, here, home) * lids[home]);
      if (leaving == 0) continue;
      const std::vector<PortNumber> ports = paths.choices(here);
      for (const PortNumber port : ports) {
        const double share = leaving / static_cast<double>(ports.size());
        routes[graph.channel(here, port)] += share;
        destinations[graph.channel(here, port)] += lids[home];
        arriving[graph.exits(here)[port].next] += share;
      }
    }
  }
  for (Channel channel = 0; channel < graph.channel_count(); ++channel) {
    if (graph.exit_at(channel).next == no_switch) continue;
    load.routes[channel] = static_cast<std::uint64_t>(std::llround(routes[channel]));
    load.lids[channel] = destinations[channel];
  }
}

std::uint64_t routes_at_risk(const SwitchGraph& before, const SwitchGraph& after) {
  const std::vector<std::uint32_t> lids = host_lids_by_home(before);
  const std::vector<std::uint32_t> lids_left = host_lids_by_home(after);
  std::uint64_t at_risk = 0;
  ShortestPaths paths(before);
  for (SwitchIndex home = 0; home < before.size(); ++home) {
    if (lids[home] == 0) continue;
    paths.aim_at(home);
    std::vector<bool> is_exposed(before.size());
    for (const SwitchIndex here : paths.order()) {
      is_exposed[here] = std::ranges::any_of(paths.choices(here), [&](PortNumber port) {
        return after.exits(here)[port].passage != Passage::open || is_exposed[before.exits(here)[port].next];
      });
      const std::uint64_t all = senders_towards(before, here, home) * lids[home];
      at_risk += is_exposed[here] ? all : all - std::min(all, senders_towards(after, here, home) * lids_left[home]);
    }
  }
  return at_risk;
}

}  // namespace ibsh::routing
