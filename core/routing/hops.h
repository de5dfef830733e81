#pragma once

#include <vector>

#include "model/fabric.h"

namespace ibsh::routing {

/// The length of the shortest switch-only path between any two switches.
class HopTable {
 public:
  static constexpr std::uint8_t unreachable = 0xff;

  explicit HopTable(const model::Fabric& fabric);

  const std::vector<model::NodeId>& switches() const { return switches_; }
  std::uint8_t hops(model::NodeId from, model::NodeId to) const {
    return hops_[index_[from] * switches_.size() + index_[to]];
  }

 private:
  std::vector<model::NodeId> switches_;
  std::vector<std::size_t> index_;  ///< by node: its place among the switches
  std::vector<std::uint8_t> hops_;
};

/// The shortest directed route from the local port to `node` that does not cross the cable at `avoided`.
std::optional<DirectedRoute> route_avoiding(const model::Fabric& fabric, model::NodeId node, model::PortRef avoided);

}  // namespace ibsh::routing
