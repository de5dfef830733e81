#pragma once

#include <map>

#include "checks/family.h"

namespace ibsh::checks {

/// The findings so far about ports without a link. A cable that one of them reports gets no second finding from the
/// pattern, which adds what it knows instead.
class DeadPortFindings {
 public:
  DeadPortFindings(const model::Fabric& fabric, const Options& options, Findings& findings);

  /// Makes one finding, at `at`, of those at both ends of a cable. False if neither end has one.
  bool explain(model::PortRef at, const std::optional<Place>& far_end, std::string_view remark);
  /// The ports of a switch that went down, and whose far ends nothing tells.
  std::vector<PortNumber> unexplained_on(model::NodeId id) const;
  /// For a port whose cause has a finding of its own.
  void drop(model::PortRef at);
  /// Takes the findings that were dropped out of the list. Nothing else may be called after it.
  void finish();

 private:
  std::optional<std::size_t> index_at(const std::optional<Place>& place) const;

  Findings& findings_;
  std::map<model::PortRef, std::size_t> indexes_;
  std::set<std::size_t> dropped_;
};

}  // namespace ibsh::checks
