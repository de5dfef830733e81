#pragma once

#include "checks/finding.h"

namespace ibsh::checks {

/// Finds a fabric's nodes by GUID. Of twins there is no telling which is which, so neither is found.
class NodesByGuid {
 public:
  /// Of no fabric, nothing is found.
  explicit NodesByGuid(const model::Fabric* fabric);

  std::optional<model::NodeId> find(Guid guid) const;
  /// The same port of the same device as `at` is in `other`.
  std::optional<model::PortRef> find(const model::Fabric& other, model::PortRef at) const;

 private:
  const model::Fabric* fabric_;
  std::map<Guid, std::optional<model::NodeId>> ids_;
};

/// Where this port led in `options.baseline`, which `earlier` is made of.
std::optional<model::PortRef> earlier_peer(const model::Fabric& fabric, model::PortRef at, const Options& options,
                                           const NodesByGuid& earlier);

/// What ends a finding about a change that was meant: "take a new snapshot".
std::string how_to_accept(const Options& options);

AbsentNode absent_node(const model::Fabric& baseline, const Place& place);

}  // namespace ibsh::checks
