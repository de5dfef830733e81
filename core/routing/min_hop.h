#pragma once

#include <map>

#include "model/forwarding.h"

namespace ibsh::routing {

/// OpenSM's settings that bear on its min-hop engine. LMC is as the fabric's ports have it.
struct MinHopOptions {
  bool is_dimension_order = false;
  bool shifts_ports = false;
  std::uint32_t scatter_seed = 0;  ///< 0 for no scatter
  bool keeps_existing = false;     ///< as a running SM does, unless a link has come up
};

/// The members of each multicast group, by MLID.
using Groups = std::map<std::uint16_t, std::vector<model::PortRef>>;

/// The groups that a fabric's tables serve.
Groups groups_of(const model::Fabric& fabric);

/// Replaces every switch's tables with those that OpenSM's min-hop engine would program.
void route_min_hop(model::Fabric& fabric, const MinHopOptions& options = {}, const Groups& groups = {});

}  // namespace ibsh::routing
