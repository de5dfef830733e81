#pragma once

#include "history/state.h"
#include "readings/uptime.h"

namespace ibsh::history {

/// What one port's counters tell of its link between two readings.
struct Retraining {
  std::uint64_t drops = 0;         ///< at least
  bool was_reset = false;          ///< a counter fell: the node restarted, or somebody cleared them
  std::optional<Timestamp> since;  ///< the earlier reading
  std::optional<Timestamp> up_at;  ///< when the link last came up, if it was meanwhile; only adapters tell

  bool is_any() const { return drops > 0 || was_reset || up_at; }
};

/// `is_timed` says that the clock did not step between the two.
Retraining retraining_at(const model::Fabric& before, const model::Fabric& after, const PortKey& key, bool is_timed);

bool restarted_between(const readings::Uptime& before, const readings::Uptime& after, bool is_timed);
/// When a node last started, if that was between its two readings.
std::optional<Timestamp> restart_of(const model::Fabric& before, const model::Fabric& after, const PortKey& node,
                                    bool is_timed);

}  // namespace ibsh::history
