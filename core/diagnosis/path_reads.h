#pragma once

// What `trace` and `why` read of a fabric: only what lies on the way.

#include "base/problem.h"
#include "engine/engine.h"
#include "routing/trace.h"

namespace ibsh::diagnosis {

/// The way to the devices of a fabric that is not from a file.
struct LiveFabric {
  engine::Engine& engine;
  const engine::Settings& settings;
  std::function<model::Timestamp()> now;
  bool reads_tables = true;  ///< false if a file has given them
};

/// Of a live fabric, reads the blocks of all switches' tables that hold these LIDs.
void read_entries(const std::optional<LiveFabric>& live, model::Fabric& fabric, std::span<const Lid> lids);

/// Both ends of every cable on these paths.
std::set<model::PortRef> ports_on(const model::Fabric& fabric, std::span<const routing::Path> paths);

/// What the sweep could not read of these ports, or of their nodes as a whole.
std::vector<Problem> gaps_at(const model::Fabric& fabric, const std::set<model::PortRef>& ports);

/// Of a live fabric, reads the counters of these ports.
void read_counters_at(const std::optional<LiveFabric>& live, model::Fabric& fabric,
                      const std::set<model::PortRef>& ports);

/// Likewise their bit errors and modules, and all that there is of those that look wrong.
void read_physical_at(const std::optional<LiveFabric>& live, model::Fabric& fabric,
                      const std::set<model::PortRef>& ports);

}  // namespace ibsh::diagnosis
