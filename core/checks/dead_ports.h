#pragma once

#include <map>

#include "checks/family.h"

namespace ibsh::checks {

/// The findings so far about ports without a link. Later checks add what they know to them, join those that have one
/// cause, and put what follows from them right underneath.
class DeadPortFindings {
 public:
  /// One of the findings, or none.
  using Cause = std::optional<std::size_t>;

  DeadPortFindings(const model::Fabric& fabric, const Options& options, Findings& findings);

  /// Makes one finding of those at both ends of a cable.
  Cause explain(model::PortRef at, const std::optional<Place>& far_end, std::string_view remark = {});
  /// Takes out the note that a port is disabled, and the `port_down` that this gives at its far end, unless that tells
  /// more. For a finding that reports both.
  void absorb_disabled(model::PortRef disabled, const std::optional<Place>& far_end);
  /// The ports of a switch that went down, and whose far ends nothing tells.
  std::vector<PortNumber> unexplained_on(model::NodeId id) const;
  /// Makes one `port_down` of several; nothing happens unless each of the ports has one.
  Cause join_ports(std::span<const model::PortRef> ports, std::string_view remark);
  /// The same for the planes of a cable, which are one port to people.
  void join_planes(std::span<const model::PortRef> planes);
  /// Takes out the `port_down` at a port that another finding reports, and returns its words.
  std::optional<std::string> absorb(model::PortRef at);

  /// Adds a finding, and moves its causes to just before it. If each is one cable, it takes their hint.
  void add_effect(Finding effect, std::span<const Cause> causes);
  /// Takes the findings that were dropped out of the list. Nothing else may be called after it.
  void finish();

 private:
  Cause cause_at(const std::optional<Place>& place) const;
  Cause lone_port_down_at(model::PortRef at) const;
  Cause merge(std::span<const model::PortRef> ports, std::string_view remark);

  const Options& options_;
  Findings& findings_;
  std::map<model::PortRef, std::size_t> indexes_;
  std::map<model::PortRef, std::size_t> disabled_notes_;
  std::map<std::size_t, std::size_t> merged_into_;
  std::set<std::size_t> dropped_;
};

}  // namespace ibsh::checks
