#pragma once

#include <map>
#include <set>

#include "model/fabric.h"

namespace ibsh::model {

/// The GUID of a node that is known only from a plan.
constexpr Guid no_guid{};

/// One of two fabrics under comparison, and where its nodes are in the other.
class Side {
 public:
  explicit Side(const Fabric& whole);

  const Fabric& fabric() const { return fabric_; }
  const Node& node(NodeId id) const { return fabric_.nodes[id]; }
  std::optional<NodeId> partner(NodeId id) const { return partners_[id]; }
  std::optional<PortRef> partner(PortRef at) const;
  /// Whether it is known where this port leads, or that it leads nowhere.
  bool knows_cable_at(PortRef at) const;

  void set_partner(NodeId id, NodeId other) { partners_[id] = other; }
  void set_partner(PortRef at, PortRef other) { port_partners_[at] = other; }

 private:
  const Fabric& fabric_;
  std::vector<std::optional<NodeId>> partners_;
  /// By port GUID: what is one adapter here may be a node for each port in a port report.
  std::map<PortRef, PortRef> port_partners_;
  std::set<PortRef> open_ends_;
};

/// Pairs the nodes of two fabrics: by GUID, and those that are left by name and by where they are plugged in.
void pair_nodes(Side& before, Side& after);

/// Whether the two are one device, by node GUID or port GUID.
bool is_same_device(const Node& a, const Node& b);

/// The ports with a link, or perhaps one, whose other end is unknown.
std::set<PortRef> open_ends(const Fabric& fabric);

}  // namespace ibsh::model
