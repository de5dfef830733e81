#pragma once

#include "base/monitor.h"
#include "mgmt/endpoint.h"
#include "mgmt/smp.h"
#include "model/fabric.h"
#include "model/node_names.h"

namespace ibsh::access {

/// A node that has just answered, and the port that the target means on it.
struct Device {
  mgmt::SmpClient smp;
  wire::NodeInfo info{};
  std::optional<PortNumber> given_port;
  /// An adapter's ports that the target may mean: more than one if it names a node with several on this fabric.
  std::vector<PortNumber> end_ports;
  std::optional<std::string> known_name;

  Guid guid() const { return Guid{info.node_guid}; }
  bool is_switch() const { return wire::type_of(info) == wire::NodeType::switch_node; }
  /// The given port, else port 0 of a switch or an adapter's only one. Fails if that leaves a choice.
  PortNumber port() const;
  /// The same, for what an adapter serves only for the port that a request comes in by.
  PortNumber entered_port() const;
  /// The PortInfo with the LID and capabilities that apply to `port`.
  wire::PortInfo end_port_info(PortNumber port) const { return smp.get<wire::PortInfo>(is_switch() ? 0 : port); }
  std::string name(const model::NodeNames& names) const;
};

/// What work on one device needs besides the device.
struct Context {
  engine::Engine& engine;
  Monitor& monitor;
  const model::NodeNames& names;
  std::function<const model::Fabric&()> sweep;  ///< a new one
  /// Fails unless the device has a LID, and that LID leads to it.
  std::function<mgmt::Endpoint(const Device&)> endpoint_of;
};

}  // namespace ibsh::access
