#pragma once

#include "readings/counters.h"
#include "wire/pma_details.h"

namespace ibsh::readings {

/// Why a port discarded packets, or refused those that it received. It is read only of ports that show some.
struct ErrorDetails {
  static constexpr model::Topic topic{"error_details"};
  /// In the order of `wire::detail_counters`.
  std::array<std::optional<model::CounterValue>, wire::detail_counters.size()> values;
};

/// The attributes that split those of a port's counters that are above 0.
std::set<std::uint16_t> details_behind(const Counters& counters);

}  // namespace ibsh::readings
