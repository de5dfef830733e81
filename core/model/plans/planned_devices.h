#pragma once

#include <span>

#include "model/name_index.h"
#include "model/plans/binding.h"

namespace ibsh::model {

/// One end of one of a sheet's cables, while it is being bound.
struct CableEnd {
  const PlannedEnd* planned = nullptr;
  BoundEnd* bound = nullptr;
  const BoundEnd* far = nullptr;
  std::size_t line = 0;
  std::size_t side = 0;
};

/// A switch or a host that a sheet names.
struct PlannedDevice {
  std::string key;
  std::vector<CableEnd> ends;
  std::vector<NodeId> namesakes;
  /// Its name is used again in other racks, as "Server 1" is, and so is no host's own.
  bool is_placeholder = false;

  const std::string& name() const { return ends.front().planned->name; }
};

/// What the fabric has at this end's place: on the port that its far end is bound to.
std::optional<PortRef> occupant(const Fabric& actual, const CableEnd& end);

/// Binds the ends of the hosts to their adapters, once those of the switches are bound.
void bind_hosts(std::span<PlannedDevice> hosts, const Fabric& actual, const NameIndex& index);

}  // namespace ibsh::model
