#pragma once

#include "base/text_file.h"
#include "checks/finding.h"

namespace ibsh::checks {

/// For a counter's total. They let pass what restarts and retraining leave behind.
const Thresholds& built_in_thresholds();

/// Reads ibqueryerrors' format: `SymbolErrorCounter=10` on each line. Counters that it does not name have none.
Thresholds read_thresholds(const TextFile& file);

}  // namespace ibsh::checks
