#pragma once

// What `trace` and `why` read of a fabric: only what lies on the way.

#include "commands/routes/route_source.h"
#include "routing/trace.h"

namespace ibsh::commands {

/// Of a live fabric, reads the blocks of all switches' tables that hold these LIDs.
void read_entries(Session& session, const Arguments& arguments, model::Fabric& fabric, std::span<const Lid> lids);

/// Both ends of every cable on these paths.
std::set<model::PortRef> ports_on(const model::Fabric& fabric, std::span<const routing::Path> paths);

/// What the sweep could not read of these ports, or of their nodes as a whole.
std::vector<Problem> gaps_at(const model::Fabric& fabric, const std::set<model::PortRef>& ports);

/// Of a live fabric, reads the counters of these ports.
void read_counters_at(Session& session, const Arguments& arguments, model::Fabric& fabric,
                      const std::set<model::PortRef>& ports);

}  // namespace ibsh::commands
