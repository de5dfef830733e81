#pragma once

#include "model/readings.h"

namespace ibsh::model {

/// What a port counted between two readings.
struct CounterGrowth {
  /// Absent unless both readings have it. `saturated` means "at least": the counter is stuck, or was reset.
  CounterValues values;
  double seconds = 0;
  bool was_reset = false;  ///< some counter fell
};

CounterGrowth growth_between(const Counters& before, const Counters& after);

}  // namespace ibsh::model
