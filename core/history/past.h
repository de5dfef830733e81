#pragma once

#include "history/store.h"

namespace ibsh::history {

/// The fabric as this round saw it, with these readings. Of the counters it has only the errors. Gauges are as they
/// were when something else in their row last changed. The nodes have no names yet.
model::Fabric fabric_at(const Store& store, const Round& round, const model::Topics& topics);

/// How far back a baseline is, and for how long a link that went down is still expected.
constexpr std::chrono::hours baseline_age{1};
constexpr std::chrono::days longest_missed{7};

/// What to judge the fabric at `now` against: its error counters an hour before, or when the history began; and its
/// links then, with those that had gone in the week before and were still missing. `is_live` says that the fabric is
/// newer than any round. None if no round is earlier.
std::optional<model::Fabric> baseline_for(const Store& store, Timestamp now, bool is_live);

}  // namespace ibsh::history
