#pragma once

#include <cstdint>

namespace ibsh::model {

struct CounterValue {
  std::uint64_t count = 0;
  bool saturated = false;  ///< it has stuck at its maximum, so `count` means "at least"
  bool operator==(const CounterValue&) const = default;
};

/// What any counter counted between two readings.
struct Growth {
  CounterValue value;  ///< `saturated` means "at least": the counter is stuck, or was reset
  bool was_reset = false;
};

constexpr Growth growth_between(CounterValue before, CounterValue after) {
  const bool fell = after.count < before.count;
  return {{fell ? after.count : after.count - before.count, fell || after.saturated}, fell};
}

}  // namespace ibsh::model
