#pragma once

// Ports whose far end no sweep has seen, because it is silent or the link is down.

#include "history/event.h"
#include "suspects/paths.h"

namespace ibsh::suspects {

/// Adds the silent nodes that the SA tells of in `far_ends`, which may be null, and the cables that the events name.
/// The new nodes have no names yet.
void tie_loose_ends(model::Fabric& fabric, std::span<history::Event> events, const model::Samples* far_ends);

/// How much the ends that are still loose may have had to do with a job.
class LooseEnds {
 public:
  /// They all must outlive it.
  LooseEnds(const model::Fabric& fabric, const Job& job, const Paths& paths);

  /// On the scale of `Paths`.
  double weight(model::PortRef at) const;
  /// The job's hosts that lack a link, and may have had it by way of this port.
  std::vector<std::string> hosts_behind(model::PortRef at) const;

 private:
  bool is_leaf(model::NodeId id) const { return std::ranges::binary_search(leaves_, id); }
  /// By where this port number leads on the other leaves.
  bool may_lead_to(model::PortRef at, bool is_switch) const;

  const model::Fabric& fabric_;
  const Paths& paths_;
  std::vector<model::NodeId> leaves_;
  std::map<model::PortRef, std::string> placed_;  ///< where the cabling's pattern puts a missing adapter
  std::set<std::string> unplaced_;
};

}  // namespace ibsh::suspects
