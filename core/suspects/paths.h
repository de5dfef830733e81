#pragma once

#include "routing/switch_graph.h"
#include "suspects/job.h"

namespace ibsh::suspects {

/// How surely a job's traffic crossed each link: every shortest path among its hosts counts, since adaptive routing
/// may take any, and static routes change with each link that falls.
class Paths {
 public:
  // A weight for each of the ways in which a link can matter, the least first.
  static constexpr float across_rails = 0.5F;
  static constexpr float within_rail = 1;
  static constexpr float between_broken = 3;
  static constexpr float at_broken = 4;

  /// The fabric must outlive it.
  Paths(const model::Fabric& fabric, const Job& job);

  /// 0 if it is on no path. Port 0 stands for its node.
  float weight(model::PortRef at) const { return weights_[at.node].empty() ? 0 : weights_[at.node][at.port]; }
  /// The ends of the links that are on a path.
  std::vector<model::PortRef> ports() const;

 private:
  /// The switches that ports hang on, each with the one host that it has, or null for several.
  using Homes = std::map<routing::SwitchIndex, const std::string*>;

  void add_home(Homes& homes, model::PortRef at, const std::string* host) const;
  void raise(model::PortRef at, float weight);
  void raise_link(model::PortRef at, float weight);
  void raise_exits(routing::SwitchIndex home, float weight);
  void raise_between(const Homes& from, const Homes& to, float weight);
  void add_broken(const Job& job, const Homes& all);

  const model::Fabric& fabric_;
  routing::SwitchGraph graph_;
  std::vector<std::vector<float>> weights_;
};

}  // namespace ibsh::suspects
