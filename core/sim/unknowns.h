#pragma once

#include <set>

#include "model/fabric.h"
#include "wire/mad.h"

namespace ibsh::sim {

/// What a twin's snapshot failed to read of a device. Asked for it, the device keeps silent rather than make it up.
class Unknowns {
 public:
  /// Of every node of a snapshot.
  static std::vector<Unknowns> in(const model::Fabric& saved);

  /// `entry` is the port by which the request came.
  bool covers_smp(std::uint16_t attribute_id, std::uint32_t modifier, PortNumber entry) const;
  /// For counters and registers.
  bool covers(const wire::Mad& request) const;
  /// The SM has written its tables anew.
  void know_tables() { tables_.reset(); }

 private:
  /// Pairs of an attribute and a port.
  using Subjects = std::set<std::pair<std::uint16_t, PortNumber>>;

  void add_sweep(const model::Fabric& saved, model::NodeId id);
  void add_failure(const model::Fabric& saved, const model::Unread& unread);
  bool lacks_block(std::uint16_t attribute_id, std::uint32_t modifier) const;

  bool is_switch_ = false;
  Subjects smps_;
  Subjects counters_;  ///< port 0 stands for all
  std::set<std::uint16_t> registers_;
  std::shared_ptr<const model::Forwarding> tables_;  ///< if they are partial
};

}  // namespace ibsh::sim
