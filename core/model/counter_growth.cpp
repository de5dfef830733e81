#include "model/counter_growth.h"

namespace ibsh::model {

CounterGrowth growth_between(const Counters& before, const Counters& after) {
  CounterGrowth growth{.seconds = std::chrono::duration<double>(after.read_at - before.read_at).count()};
  for (std::size_t i = 0; i < wire::counter_count; ++i) {
    const auto& old = before.values[i];
    const auto& now = after.values[i];
    if (!old || !now) continue;
    const bool fell = now->count < old->count;
    growth.was_reset |= fell;
    growth.values[i] = CounterValue{fell ? now->count : now->count - old->count, fell || now->saturated};
  }
  return growth;
}

}  // namespace ibsh::model
