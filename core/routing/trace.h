#pragma once

#include "routing/route_tree.h"

namespace ibsh::routing {

struct Hop {
  model::NodeId node = 0;
  PortNumber in_port = 0;
  std::optional<PortNumber> out_port;
};

/// The switches that a packet passes, as far as it gets.
struct Path {
  model::PortRef from;
  std::vector<Hop> hops;
  Fate fate = Fate::delivered;
  std::string why;  ///< unless it is delivered: what happens at the last hop, or without one at the source
};

/// The switch port that an end port hangs on, or is. Without a switch, the port across its cable or else itself.
model::PortRef home_of(const model::Fabric& fabric, model::PortRef end);

/// Both are end ports, and `lid` is one of `to`'s.
Path trace_unicast(const model::Fabric& fabric, model::PortRef from, model::PortRef to, Lid lid);

struct AdaptivePaths {
  std::uint64_t count = 0;  ///< of all shortest paths
  /// Enough of them to cross each of their links: one for each choice of each switch, and from there by the tables.
  std::vector<Path> paths;
};
AdaptivePaths trace_adaptive(const SwitchGraph& graph, model::PortRef from, model::PortRef to, Lid lid);

/// The way of the copy that reaches `to`; if none does, of the one that comes nearest.
Path trace_multicast(const model::Fabric& fabric, model::PortRef from, model::PortRef to, Lid mlid);

/// The cables that a path crosses, each from the end that it enters.
std::vector<model::Link> links_of(const model::Fabric& fabric, const Path& path);

/// Why data cannot leave by a port whose passage is dead: "has no link".
std::string why_dead(const model::Fabric& fabric, model::PortRef at);

}  // namespace ibsh::routing
