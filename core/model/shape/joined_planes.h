#pragma once

#include <map>

#include "model/fabric.h"

namespace ibsh::model {

class Planes;

/// A fabric as it was cabled: the planes of an XDR cable are one link, and the chips of such a switch one switch. Ids
/// and port numbers still hold in the fabric that it was made from, which must outlive it.
class JoinedPlanes {
 public:
  explicit JoinedPlanes(const Fabric& whole);

  const Fabric& fabric() const { return joined_ ? *joined_ : whole_; }
  /// The first chip stands for the others, which stay behind as nodes without links.
  NodeId node_of(NodeId id) const;
  /// The first plane stands for the others, even if it is down.
  PortRef port_of(PortRef at) const;

 private:
  void find_first_planes(const Planes& planes);
  std::vector<std::vector<Link>> unplug_planes();
  void plug_in(const Link& plane);

  const Fabric& whole_;
  std::optional<Fabric> joined_;  ///< only if there are planes
  std::map<NodeId, NodeId> first_chips_;
  std::map<PortRef, PortRef> first_planes_;
};

}  // namespace ibsh::model
