#pragma once

#include "routing/credit_loops.h"

namespace ibsh::routing {

/// Ordered pairs of end ports. With LMC, a pair counts once however many of its routes are meant.
struct Pairs {
  std::uint64_t hosts = 0;
  std::uint64_t mixed = 0;  ///< a host and a switch
  std::uint64_t switches = 0;

  auto operator<=>(const Pairs&) const = default;
};

struct Address {
  model::PortRef at;
  std::uint16_t lid = 0;
};

/// One cause of routes that do not arrive.
struct RouteFault {
  Fate fate = Fate::missing;
  /// The switch and its out port, which it may not have; 0 for a missing route. Or, if `is_at_destination`, an end port
  /// that most switches have no route to.
  model::PortRef at;
  bool is_at_destination = false;
  Address example;                   ///< of the LIDs that it affects
  std::size_t lid_count = 0;         ///< at a destination, the most switches that lack one of its LIDs
  std::vector<model::PortRef> loop;  ///< the out ports that the example goes round, from `at` on
  Pairs pairs;
};

/// Routes between hosts that arrive, but not by a shortest path.
struct Detours {
  std::uint64_t routes = 0;
  std::uint32_t most_extra_hops = 0;
  std::vector<model::PortRef> turns;  ///< the ports by which they leave the shortest paths, the busiest first
};

struct Audit {
  bool is_adaptive = false;
  std::uint64_t host_pairs = 0;  ///< that were looked at
  std::vector<RouteFault> faults;
  Pairs unknown;  ///< whose routes cross what was not read
  Detours detours;
  std::vector<Lane> credit_loop;
};

/// Follows the routes between all `destinations_in(graph)`, in time proportional to the table entries. If
/// `is_adaptive`, a fault hurts every pair that has a shortest path through it.
Audit audit_routes(const SwitchGraph& graph, bool uses_qos, bool is_adaptive = false);

/// The labels of the other end ports: those without a LID of their own or an Active link.
std::vector<std::string> unjudged_in(const SwitchGraph& graph);

}  // namespace ibsh::routing
