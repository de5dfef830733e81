#pragma once

#include "sim/sa_groups.h"

namespace ibsh::sim {

/// The SA of the simulated master SM. Where the specification leaves a choice, it does as OpenSM does.
class Administrator {
 public:
  /// OpenSM's default.
  static constexpr std::uint64_t sm_key = 1;

  Administrator(Network& network, SubnetManager& manager) : network_(network), manager_(manager) {}

  /// The reply as the kernel passes it on, a table in one piece. It is empty if the request is ignored.
  std::vector<std::uint8_t> answer(model::PortRef from, model::PortRef at, const wire::Mad& request);

 private:
  std::uint16_t serve(SaCall& call);
  std::uint16_t change_service(SaCall& call);
  std::uint16_t change_subscription(SaCall& call);

  Network& network_;
  SubnetManager& manager_;
  std::optional<MulticastGroups> groups_;
  std::vector<wire::ServiceRecord> services_;
  std::vector<wire::InformRecord> subscriptions_;
};

}  // namespace ibsh::sim
