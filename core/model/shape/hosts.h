#pragma once

#include "model/fabric.h"

namespace ibsh::model {

/// One of a host's cables to a switch.
struct HostCable {
  std::string adapter;  ///< what its like on other hosts is called too: "mlx5_4", "HCA-1 port 2" or "port 1"
  PortRef own;
  PortRef leaf;
};

struct Host {
  std::string name;
  std::vector<HostCable> cables;  ///< in the order of the adapters' names

  std::vector<std::string> adapters() const;
  /// Sorted, and each once.
  std::vector<NodeId> leaves() const;
};

/// The hosts that have a name of their own and a cable to a switch, by name. A name that several machines share, as
/// two adapters with one description show, is no host's.
std::vector<Host> hosts_of(const Fabric& fabric);

/// How many adapters on this switch belong to no known host.
std::size_t unnamed_adapters_on(const Fabric& fabric, NodeId id);

}  // namespace ibsh::model
