#pragma once

#include <bitset>

#include "model/count.h"
#include "model/samples.h"
#include "wire/pma_attributes.h"

namespace ibsh::readings {

/// In the order of `wire::counters()`, with data in bytes; absent where the device lacks one or it was not read.
class CounterValues {
 public:
  std::optional<model::CounterValue> operator[](std::size_t i) const {
    return known_[i] ? std::optional(model::CounterValue{counts_[i], saturated_[i]}) : std::nullopt;
  }
  void set(std::size_t i, std::optional<model::CounterValue> value) {
    known_[i] = value.has_value();
    counts_[i] = value ? value->count : 0;
    saturated_[i] = value && value->saturated;
  }
  bool has_any() const { return known_.any(); }

 private:
  std::array<std::uint64_t, wire::counter_count> counts_{};
  std::bitset<wire::counter_count> known_;
  std::bitset<wire::counter_count> saturated_;
};

struct Counters {
  static constexpr model::Topic topic{"counters"};
  CounterValues values;
  model::Timestamp read_at;
  wire::PmaCapabilities capabilities;  ///< of a live device, for clearing them
};

/// Whether one MAD brings all of such an agent's counters in 64 bits.
inline bool has_wide_errors(wire::PmaCapabilities capabilities) {
  return capabilities.has_extended() && (capabilities.mask2 & wire::PmaCapabilities::extended_errors) != 0;
}

/// What a port counted between two readings.
struct CounterGrowth {
  /// Absent unless both readings have it. `saturated` means "at least": the counter is stuck, or was reset.
  CounterValues values;
  double seconds = 0;
  bool was_reset = false;  ///< some counter fell
};

CounterGrowth growth_between(const Counters& before, const Counters& after);

}  // namespace ibsh::readings
