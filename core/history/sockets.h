#pragma once

#include "history/event.h"
#include "model/planes.h"

namespace ibsh::history {

/// Takes the planes of an XDR cable, and the chips of their switch, for one. Unlike `model::Planes`, it needs no link
/// to be up and no addresses, so it also serves for what has gone.
class Sockets {
 public:
  /// The fabric must outlive it.
  explicit Sockets(const model::Fabric& fabric);

  /// The port's first plane; for port 0, the switch's first chip.
  model::PortRef of(model::PortRef at) const;
  /// What all planes of a cable have in common, at whichever end they are named.
  model::PortRef cable_at(model::PortRef at, std::optional<model::PortRef> peer) const;
  /// The plane of the far port `socket` that goes with `at`.
  model::PortRef across_from(model::PortRef at, model::PortRef socket) const;

 private:
  const model::Fabric& fabric_;
  model::Planes planes_;
  std::map<model::NodeId, model::NodeId> first_chips_;
};

/// Makes one event of what one round found alike on several planes of a cable, or chips of a switch.
void join_planes(const model::Fabric& fabric, std::vector<Event>& events);

}  // namespace ibsh::history
