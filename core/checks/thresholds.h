#pragma once

#include "base/text_file.h"
#include "checks/finding.h"

namespace ibsh::checks {

/// For a counter's total. They let pass what restarts and retraining leave behind.
const Thresholds& built_in_thresholds();

/// What a port counts in the ordinary life of a cluster, as hosts restart. Its total says little without its age.
bool is_routine(std::size_t counter);
/// The highest count that passes between two readings.
std::uint64_t most_in_period(std::size_t counter, double seconds);
/// The same for a total on a device that has run this long.
std::uint64_t most_since_start(std::size_t counter, double seconds);

/// How often a link may fall while one of its nodes restarts.
constexpr std::uint64_t drops_in_restart = 3;

/// Reads ibqueryerrors' format: `SymbolErrorCounter=10` on each line. Counters that it does not name have none.
Thresholds read_thresholds(const TextFile& file);

}  // namespace ibsh::checks
