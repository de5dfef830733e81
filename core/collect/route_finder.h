#pragma once

#include <map>

#include "model/fabric.h"

namespace ibsh::collect {

/// The port by which `route` enters each node after the local one, as far as the cables are known.
std::vector<model::PortRef> entries_along(const model::Fabric& fabric, const DirectedRoute& route);

/// Keeps a fabric's directed routes clear of the cables that requests were last lost on.
class RouteFinder {
 public:
  explicit RouteFinder(model::Fabric& fabric) : fabric_(fabric) {}

  DirectedRoute route_to(model::PortRef at);

  /// A request was lost somewhere along this route.
  void blame(const DirectedRoute& route);
  void blame(model::PortRef cable_end);
  /// A request came back along it.
  void clear(const DirectedRoute& route);

  void note_new_cable() { is_outdated_ |= !doubts_.empty(); }
  /// Gives every node in reach the route with the least doubt, and among those the shortest.
  void reroute();

 private:
  std::uint64_t doubt_at(model::PortRef entry) const;

  model::Fabric& fabric_;
  std::map<model::PortRef, std::uint64_t> doubts_;  ///< losses since the last reply, at both ends of a cable
  bool is_outdated_ = false;
};

}  // namespace ibsh::collect
