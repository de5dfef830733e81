#pragma once

#include "base/value.h"
#include "model/fabric.h"

namespace ibsh::model {

struct Change {
  /// In the order of a report.
  enum class Kind {
    node_removed,
    link_removed,
    link_degraded,
    link_moved,
    node_replaced,
    node_added,
    link_added,
    link_improved,
    node_renamed,
    reading_changed,  ///< its declaration names it
    lid_changed,
  };

  Kind kind = Kind::node_removed;
  std::optional<Guid> guid;
  std::string name;
  std::optional<PortNumber> port;
  Value before;
  Value after;
  std::optional<Guid> peer_guid;
  std::optional<std::string> peer_name;
  std::optional<PortNumber> peer_port;
  std::string_view declared_name;
};

std::string_view name_of(const Change& change);

/// What one fabric has, where the other could not be read.
struct Unseen {
  std::vector<std::string> nodes;
  std::vector<std::string> cables;  ///< between nodes that both have
  std::vector<std::string> rates;   ///< of cables that both have
  /// By a reading's noun, such as "firmware version": the subjects that both have, though it was asked for.
  std::map<std::string_view, std::vector<std::string>> readings;
};

struct Differences {
  std::vector<Change> changes;
  Unseen unread_after;
  Unseen unread_before;
};

/// Each change once: a node that came or went stands for its cables, and a new device for its LID and firmware.
/// What either fabric does not know is no change.
Differences compare(const Fabric& before, const Fabric& after);

}  // namespace ibsh::model
