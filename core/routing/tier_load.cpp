#include "routing/tier_load.h"

#include <algorithm>

namespace ibsh::routing {

std::vector<LoadedWay> ways_by_load(const SwitchGraph& graph, const Load& load, std::span<const unsigned> tiers) {
  std::vector<LoadedWay> ways;
  for (Channel channel = 0; channel < graph.channel_count(); ++channel) {
    const Exit& exit = graph.exit_at(channel);
    if (exit.next == no_switch || exit.passage != Passage::open) continue;
    ways.push_back({channel, {tiers[graph.port_of(channel).node], tiers[graph.id(exit.next)]}, load.routes[channel]});
  }
  std::ranges::stable_sort(ways, std::greater(), &LoadedWay::routes);
  return ways;
}

std::map<TierStep, RouteCounts> counts_by_step(std::span<const LoadedWay> ways) {
  std::map<TierStep, RouteCounts> counts;
  for (const LoadedWay& way : ways) counts[way.step].push_back(way.routes);
  return counts;
}

std::vector<RouteCounts> histogram_of(const RouteCounts& counts) {
  constexpr std::uint64_t most_bins = 8;
  const std::uint64_t width = ((counts.front() - counts.back()) / most_bins) + 1;
  std::vector<RouteCounts> bins(most_bins);
  for (const std::uint64_t count : counts) bins[(count - counts.back()) / width].push_back(count);
  std::erase(bins, RouteCounts());
  return bins;
}

}  // namespace ibsh::routing
