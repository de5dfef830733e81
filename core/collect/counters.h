#pragma once

#include "engine/engine.h"
#include "mgmt/pma.h"

namespace ibsh::collect {

struct CounterValue {
  std::uint64_t count = 0;  ///< data in bytes
  bool saturated = false;   ///< it has stuck at its maximum, so `count` means "at least"
};

struct CounterReading {
  mgmt::PmaPort port;
  std::optional<wire::PmaCapabilities> capabilities;
  /// In the order of `wire::counters()`; absent where the device lacks one or it was not read.
  std::array<std::optional<CounterValue>, wire::counter_count> values;
  std::optional<Error> failure;
};

/// Fills in each reading that has no failure yet, in 64 bits where the device offers that. One failure stops no other.
void read_counters(engine::Engine& engine, std::span<CounterReading> readings);

/// Clears the ports that were read in full, so that no count is lost unseen. Failures go into the readings.
void clear_counters(engine::Engine& engine, std::span<CounterReading> readings);

}  // namespace ibsh::collect
