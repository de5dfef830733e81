#pragma once

#include "model/target.h"
#include "routing/min_hop.h"

namespace ibsh::routing {

/// What losing some cables does. A route leads from one host to one LID of another.
struct Outage {
  /// The hosts' ports that lose their own cable, or are parted from the most others.
  std::vector<model::PortRef> cut_off;
  /// The ports that are lost or cut off, and have a link to something that did not answer.
  std::vector<model::PortRef> blind_ports;
  bool cuts_off_sm = false;
  std::uint64_t routes = 0;          ///< that arrive now
  std::uint64_t lost_routes = 0;     ///< of those, the ones that cross a lost cable
  std::uint64_t broken_routes = 0;   ///< that do not arrive even now
  std::uint64_t unknown_routes = 0;  ///< that cross what was not read, and so are in neither count
  /// Under adaptive routing, the routes that may cross a lost cable.
  std::optional<std::uint64_t> routes_at_risk;
  std::uint64_t most_routes = 0;  ///< on one link, now
  /// The fabric without the cables, and with the tables that a running SM then programs.
  model::Fabric after;
};

/// Takes away the cable at each port, and every cable of a node that is given without a port.
Outage predict_outage(const model::Fabric& fabric, std::span<const model::Match> down, MinHopOptions options,
                      bool is_adaptive = false);
/// The same until the SM sweeps, which is quicker: `after` keeps today's tables.
Outage assess_outage(const model::Fabric& fabric, std::span<const model::Match> down, bool is_adaptive = false);

}  // namespace ibsh::routing
