#pragma once

#include "history/times.h"
#include "model/fabric.h"

namespace ibsh::history {

using model::PortKey;

struct Event {
  enum class Kind : std::uint8_t {
    // These last until a later round finds them over.
    link_down,
    link_degraded,
    switch_lost,
    errors,
    discards,
    ber,
    congestion,
    finding,
    // These take a moment.
    link_up,
    link_flap,
    link_restored,
    link_moved,
    restart,
    sm_change,
    cable_swapped,
    cable_moved,
    reading_changed,
    finding_cleared,
    gap,
    clock_step,
  };

  Kind kind = Kind::gap;
  std::optional<PortKey> at;  ///< port 0 stands for the node; none for the whole fabric
  std::optional<PortKey> peer;
  std::string message;
  /// Drops for a flap, counts or ticks a second, a bit error rate, or the Gb/s that a link had before.
  double amount = 0;
  /// A finding's code, a link's reason for going down, or the counter or rate that is too high.
  std::string cause;
  std::optional<Timestamp> since;  ///< it began after this; none if it was so when the history began
  Timestamp time;                  ///< and by this
  Timestamp seen;                  ///< the round that found it
  std::optional<Timestamp> ended;
  std::string serial;            ///< of the module that was in the port
  std::vector<PortKey> victims;  ///< ports between switches that waited behind a congested one
  std::int64_t id = 0;           ///< 0 until it is stored
  std::int64_t round = 0;

  bool is_lasting() const { return kind <= Kind::finding; }
};

std::string_view to_string(Event::Kind kind);
std::optional<Event::Kind> event_kind_named(std::string_view name);
std::span<const std::string_view> event_names();

/// The far end that each port had when it last had one.
using Cables = std::map<PortKey, PortKey>;

/// The key of a port's node.
inline PortKey node_of(const PortKey& key) { return {key.node, key.twin}; }

/// Finds ports by their keys. The fabric's nodes must stay as they are.
class PortFinder {
 public:
  explicit PortFinder(const model::Fabric& fabric);
  std::optional<model::PortRef> find(const std::optional<PortKey>& key) const;

 private:
  const model::Fabric& fabric_;
  std::map<PortKey, model::NodeId> nodes_;
};

}  // namespace ibsh::history
