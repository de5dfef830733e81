#pragma once

#include "history/store.h"

namespace ibsh::history {

/// The fabric as this round saw it, with these readings. Of the counters it has only the errors. Gauges are as they
/// were when something else in their row last changed. The nodes have no names yet.
model::Fabric fabric_at(const Store& store, const Round& round, const model::Topics& topics);

/// How far back a baseline is, and for how long a link that went down is still expected.
constexpr std::chrono::hours baseline_age{1};
constexpr std::chrono::days longest_missed{7};

/// A baseline that is younger gives no rates. One that is older would spread a burst of errors too thin to show.
constexpr std::chrono::seconds youngest_baseline{10};
constexpr std::chrono::hours oldest_baseline{2};

/// What to judge this fabric against: its error counters an hour before, or when the history began; and its links
/// then, with those that had gone in the week before and were still missing. Too young a baseline has no counters, and
/// too old a one only those that have not risen, so that the rest are judged by their totals. `is_live` says that the
/// fabric is newer than any round. None if no round is earlier.
std::optional<model::Fabric> baseline_for(const Store& store, const model::Fabric& fabric, bool is_live);

}  // namespace ibsh::history
