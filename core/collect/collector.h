#pragma once

#include "engine/engine.h"
#include "model/fabric.h"
#include "readings/detail.h"
#include "readings/memory.h"

namespace ibsh::collect {

/// By the key of each node's port 0.
using Memories = std::map<model::PortKey, readings::Memory>;

/// Which subjects to read. By default, all that each reading applies to.
struct Scope {
  /// Only these nodes, and of each only these ports; a node without any is read whole.
  std::optional<std::map<model::NodeId, std::set<PortNumber>>> only;
  /// Whether every device is asked and its silence is a failure, as suits a command for just these readings. Else a
  /// model of device that answers no vendor MAD is soon left alone, and lacks those readings.
  bool asks_each = false;
  readings::Detail detail;
  /// Whether the rows that the fabric has of other subjects than `only` stay.
  bool keeps_the_rest = false;
  /// End ports whose LID is known not to lead to them.
  std::map<model::PortRef, Error> misaddressed;
  /// For a caller that reads again and again: what is in here is not asked anew, and what is learnt is added.
  Memories* memories = nullptr;
  /// Whether counters take just one MAD a port, even if that leaves out the traffic.
  bool is_brief = false;
};

/// Reads those of `topics` that are readings, all in one pass, in place of what the fabric had of them. What fails goes
/// into `fabric.unread`, and stops nothing else. `now` is the time of day.
void collect(engine::Engine& engine, model::Fabric& fabric, const model::Topics& topics, model::Timestamp now,
             const Scope& scope = {});

}  // namespace ibsh::collect
