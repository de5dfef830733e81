#pragma once

#include "checks/baseline.h"
#include "checks/family.h"
#include "readings/counters.h"

namespace ibsh::checks {

/// What ports counted since `options.baseline`, and the nodes that have restarted since.
class Period {
 public:
  Period(const model::Fabric& fabric, const Options& options);

  /// A reading of this port in the baseline, or null.
  template <class Row>
  const Row* earlier(model::PortRef at) const {
    const auto then = earlier_.find(fabric_, at);
    return then ? model::row_at<Row>(*baseline_, *then) : nullptr;
  }
  std::optional<readings::CounterGrowth> growth_at(model::PortRef at) const;
  /// Whether a node at either end of this port's link has restarted, and a finding says so.
  bool saw_restart_at(model::PortRef at) const;
  void report_restarts(Findings& out) const;

 private:
  bool has_restarted(model::NodeId id) const;
  bool links_show_restart(model::NodeId id) const;
  Finding restart_finding(model::NodeId id) const;

  const model::Fabric& fabric_;
  const model::Fabric* baseline_;
  NodesByGuid earlier_;
  std::set<model::NodeId> restarted_;
};

}  // namespace ibsh::checks
