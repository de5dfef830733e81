#pragma once

#include "engine/engine.h"
#include "mgmt/pma.h"
#include "model/fabric.h"

namespace ibsh::collect {

struct CounterReading {
  mgmt::PmaPort port;
  std::optional<wire::PmaCapabilities> capabilities;
  model::CounterValues values;
  std::optional<Error> failure;
  transport::Time answered_at{};
};

/// A reading yet to be made. It has failed already unless the port has a LID that is its own.
CounterReading plan_reading(std::optional<Lid> lid, PortNumber port, bool is_lid_shared);

/// Fills in each reading that has no failure yet, in 64 bits where the device offers that. One failure stops no other.
void read_counters(engine::Engine& engine, std::span<CounterReading> readings);

/// Replaces the counters of every linked port, or of those that are wanted. What fails goes into `fabric.unread`.
void read_all_counters(engine::Engine& engine, model::Fabric& fabric, model::Timestamp now,
                       const std::function<bool(model::PortRef)>& is_wanted = {});

/// Clears the ports that were read in full, so that no count is lost unseen. Failures go into the readings.
void clear_counters(engine::Engine& engine, std::span<CounterReading> readings);

}  // namespace ibsh::collect
