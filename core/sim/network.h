#pragma once

#include <utility>

#include "sim/device.h"

namespace ibsh::sim {

/// The simulated devices and their cables: which links are up, and where a packet goes.
class Network {
 public:
  explicit Network(model::Fabric topology);
  /// Its devices refer to its topology.
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;

  /// The cabling as the file has it, pulled cables included.
  const model::Fabric& topology() const { return topology_; }
  /// The topology with only the links that are up, and with the LIDs and descriptions that devices have now.
  model::Fabric current() const;

  Device& device(model::NodeId id) { return devices_[id]; }
  const Device& device(model::NodeId id) const { return devices_[id]; }
  DevicePort& port(model::PortRef at) { return devices_[at.node].ports[at.port]; }
  const DevicePort& port(model::PortRef at) const { return devices_[at.node].ports[at.port]; }
  /// The other end of a link that is up.
  std::optional<model::PortRef> across(model::PortRef at) const;

  /// Takes a link down, and up again at the best rate that both ends and the cable allow, if they allow any.
  void retrain(model::PortRef at, Drop why = Drop::command);
  // These fail unless the topology has a cable there.
  void set_pulled(model::PortRef at, bool is_pulled);
  void limit_cable(model::PortRef at, const wire::Rate& rate);
  /// Puts in a new cable, which has another serial number and none of the faults that were planted in the old one.
  void swap_cable(model::PortRef at);

  /// At that time the device's links go down, and a little later it has started afresh.
  void restart_at(model::NodeId id, transport::Time time);
  /// Carries out what was due by now.
  void advance(transport::Time now);

  /// Whether any link has changed since the last call.
  bool take_link_change() { return std::exchange(links_changed_, false); }

  /// The port at which a packet enters its destination, or none if it is lost on the way.
  std::optional<model::PortRef> follow(model::PortRef from, const DirectedRoute& route) const;
  /// The same by the switches' own tables. Only SMPs cross links that are not active.
  std::optional<model::PortRef> forward(model::PortRef from, Lid destination, bool is_smp,
                                        std::size_t* links_crossed = nullptr) const;

 private:
  struct PowerChange {
    model::NodeId node;
    bool is_powered;
  };

  model::PortRef other_end(model::PortRef at) const;
  bool owns(model::PortRef at, Lid lid) const;
  void train(model::PortRef at, model::PortRef peer);
  void mark_change(model::PortRef at);
  void set_powered(model::NodeId id, bool is_powered);

  model::Fabric topology_;
  std::vector<Device> devices_;
  bool links_changed_ = true;
  transport::Time now_{};
  std::multimap<transport::Time, PowerChange> power_changes_;
};

}  // namespace ibsh::sim
