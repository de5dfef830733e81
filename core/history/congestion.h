#pragma once

#include "history/event.h"

namespace ibsh::history {

/// A port that had data, and no credits to send it.
struct Wait {
  model::PortRef at;
  double ticks_a_second = 0;
};

/// Tells the ports that cause waiting from those that only wait behind them. A port waits for the node across its
/// cable. If that is a switch, and a port by which the packets could go on waits too, it is that port's victim.
class Congestion {
 public:
  /// `waits` are those of all the ports that were measured. Only those that stand out count.
  Congestion(const model::Fabric& fabric, std::vector<Wait> waits);

  /// The highest first.
  const std::vector<Wait>& roots() const { return roots_; }
  Event event_for(const Wait& root) const;

 private:
  bool holds_up(const Wait& later, const Wait& earlier) const;
  /// The ports behind these, the nearest first, but for those in `seen`, to which it adds.
  std::vector<Wait> victims_of(std::vector<Wait> ports, std::set<model::PortRef>& seen) const;

  const model::Fabric& fabric_;
  std::vector<unsigned> heights_;  ///< by node: the links from there to the nearest host
  std::map<model::NodeId, std::vector<Wait>> entering_;
  std::vector<Wait> roots_;
};

}  // namespace ibsh::history
