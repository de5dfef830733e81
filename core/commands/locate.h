#pragma once

#include "commands/session.h"
#include "mgmt/smp.h"

namespace ibsh::commands {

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

enum class Purpose { read, change };

/// Finds a target. A LID or a route costs one MAD. A name or GUID is looked up in the last sweep, which for a change
/// must be recent, and the node there must still be the same one; if not, there is a new sweep.
/// For a change, the device's client reads each block until two replies agree.
Device locate(Session& session, std::string_view text, Purpose purpose);

}  // namespace ibsh::commands
