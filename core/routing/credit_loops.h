#pragma once

#include <bitset>

#include "routing/route_tree.h"

namespace ibsh::routing {

struct Lane {
  Channel channel = 0;
  unsigned vl = 0;
};

/// Which links wait for credits from which. If that goes round, full buffers can stop them all for good.
class CreditGraph {
 public:
  /// With `uses_qos`, every route is taken to carry every SL, on the VLs that the SL2VL tables give. Else there is one
  /// VL.
  CreditGraph(const SwitchGraph& graph, bool uses_qos);

  /// Adds the routes from all hosts.
  void add(const RouteTree& tree);
  /// Each lane waits for the next, and the last for the first. Empty if there is no credit loop.
  std::vector<Lane> find_loop() const;

 private:
  /// A set of an out port's SL2VL tables, each bit a place in `maps_of`. The in port decides which applies.
  using MapSet = std::uint64_t;

  std::span<const model::SlMap> maps_of(Channel channel) const { return maps_[channel]; }
  std::size_t map_for(Channel channel, PortNumber in_port) const;
  unsigned vl_of(Channel channel, std::size_t map, unsigned sl) const;
  void note_maps(const RouteTree& tree);
  std::vector<std::uint32_t> awaited_by(std::uint32_t vertex) const;

  const SwitchGraph& graph_;
  unsigned lanes_;  ///< the SLs, and so the most VLs, that are told apart
  std::vector<std::span<const model::SlMap>> maps_;
  std::vector<std::uint32_t> first_rows_{0};
  std::vector<std::bitset<256>> onward_ports_;  ///< per channel and map: by which ports its packets go on
  std::vector<MapSet> maps_in_use_;             ///< per switch, for the tree that is being added
};

}  // namespace ibsh::routing
