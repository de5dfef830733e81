#pragma once

#include <map>

#include "routing/load.h"

namespace ibsh::routing {

/// The tiers that a way leads from and to.
using TierStep = std::pair<unsigned, unsigned>;

/// One direction of an open link between switches.
struct LoadedWay {
  Channel channel = 0;
  TierStep step;
  std::uint64_t routes = 0;
};

/// The busiest first. `tiers` is by node.
std::vector<LoadedWay> ways_by_load(const SwitchGraph& graph, const Load& load, std::span<const unsigned> tiers);

/// Numbers of routes, the highest first.
using RouteCounts = std::vector<std::uint64_t>;

std::map<TierStep, RouteCounts> counts_by_step(std::span<const LoadedWay> ways);

/// Shares out counts among at most eight bins of one width, and returns those that have any, the lowest first.
std::vector<RouteCounts> histogram_of(const RouteCounts& counts);

}  // namespace ibsh::routing
