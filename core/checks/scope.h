#pragma once

#include "checks/finding.h"
#include "model/target.h"

namespace ibsh::checks {

/// The part of a fabric that some targets depend on: a host has its adapters, their links, and their leaves with the
/// uplinks; a switch has all its links; a port has its link.
class Scope {
 public:
  Scope(const model::Fabric& fabric, std::span<const model::Match> targets);

  bool has(const Place& place) const;
  std::size_t node_count() const { return nodes_.size(); }
  std::size_t link_count() const;
  const std::set<model::PortRef>& ports() const { return ports_; }

  /// Drops the findings that concern only other parts. Those of the whole fabric stay, and for hosts those that may be
  /// theirs wherever they are.
  void narrow(std::vector<Finding>& findings) const;

 private:
  void add_link(model::PortRef at);
  void add_leaf(model::NodeId id);
  bool may_be_of_hosts(const Finding& finding) const;
  bool may_hide_an_adapter(const Finding& silence) const;

  const model::Fabric& fabric_;
  std::set<model::NodeId> nodes_;
  std::set<model::PortRef> ports_;
  bool has_adapters_ = false;
  std::set<std::string_view> hosts_;
  std::set<model::NodeId> unread_tables_;  ///< the switches whose routes are unknown
};

/// Sentences on the devices that lack a reading, and so were not judged by it. With no scope, in the whole fabric.
std::vector<std::string> unexamined_in(const model::Fabric& fabric, const Scope* scope);

/// The finding for hosts that were asked about, and have no link at all.
Finding absent_hosts(const model::Fabric& fabric, std::span<const std::string> names);

}  // namespace ibsh::checks
