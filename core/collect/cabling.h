#pragma once

#include <unordered_map>

#include "collect/route_finder.h"

namespace ibsh::collect {

/// Turns what a sweep sees behind each port into cables. A GUID alone does not tell which node was seen, since two
/// may share it: a sighting that no known node of that GUID can account for is held back as a dispute.
class Cabling {
 public:
  Cabling(model::Fabric& fabric, RouteFinder& paths) : fabric_(fabric), paths_(paths) {}

  model::NodeId add_node(const wire::NodeInfo& info, const DirectedRoute& route);
  std::span<const model::NodeId> nodes_with(Guid guid) const;

  /// Each of these takes away a cable that it contradicts, whose other end then has a dispute.
  void note_sighting(model::PortRef from, const wire::NodeInfo& info);
  void note_link(model::PortRef at, bool is_up);
  const wire::NodeInfo* sighting(model::PortRef from) const;

  /// The port that a sighting may have been of: one that confirms it, else one that nothing speaks against.
  std::optional<model::PortRef> find_far_end(model::PortRef from) const;
  /// Whether a cable with the same GUIDs and ports at both ends is known already.
  bool has_lookalike(model::PortRef from) const;
  void connect(model::PortRef from, model::PortRef to);

  void add_dispute(model::PortRef from) { disputes_.insert(from); }
  std::optional<model::PortRef> take_dispute();

 private:
  struct Seen {
    std::optional<wire::NodeInfo> behind;
    bool is_down = false;
  };

  Seen& seen_at(model::PortRef at) { return seen_[at.node][at.port]; }
  const Seen& seen_at(model::PortRef at) const { return seen_[at.node][at.port]; }
  bool shows(const wire::NodeInfo& info, model::PortRef at) const;
  void disconnect(model::PortRef at);

  model::Fabric& fabric_;
  RouteFinder& paths_;
  std::unordered_map<std::uint64_t, std::vector<model::NodeId>> by_guid_;
  std::vector<std::vector<Seen>> seen_;  ///< by node and port
  std::set<model::PortRef> disputes_;
};

}  // namespace ibsh::collect
