#pragma once

#include <set>

#include "model/fabric.h"

namespace ibsh::model {

/// Tells a port that is known to be empty from one whose far end was not read.
class Sockets {
 public:
  explicit Sockets(const Fabric& fabric);

  /// Whether the port exists, could take a cable, and has no link.
  bool is_vacant(PortRef at) const;
  std::vector<PortNumber> vacant_ports(NodeId id) const;
  bool has_unread_port(NodeId id) const;

 private:
  const Fabric& fabric_;
  std::set<PortRef> unread_;
};

}  // namespace ibsh::model
