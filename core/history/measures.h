#pragma once

#include "history/series.h"
#include "readings/counters.h"

namespace ibsh::history {

/// Each linked port's rates between two rounds. A counter that was cleared, has wrapped or is stuck gives none.
PortMeasures measures_between(const State& before, const State& after);

/// Ticks of waiting a second. If the counter has just stuck, the true rate is higher.
std::optional<double> least_wait(const RowPair<readings::Counters>& rows);

}  // namespace ibsh::history
