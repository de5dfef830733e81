#pragma once

#include "sim/network.h"

namespace ibsh::sim {

/// The master SM, on the topology's first port unless a snapshot has it elsewhere. It sets device state directly, and
/// sends no MADs.
class SubnetManager {
 public:
  explicit SubnetManager(Network& network) : network_(network), home_(network.topology().origin) { set_running(true); }

  bool is_running() const { return is_running_; }
  void set_running(bool is_running);
  bool runs_at(model::PortRef at) const;
  wire::SmInfo next_info(model::PortRef at);
  /// Puts SMs where a reading found them, without a sweep. All but the first master only answer SMInfo.
  void take_places_from(const model::Fabric& reading);

  /// The end ports in each multicast group, by MLID.
  const std::map<std::uint16_t, std::vector<model::PortRef>>& groups() const { return groups_; }
  /// The switches learn of it at the next `catch_up`.
  void set_members(std::uint16_t mlid, std::vector<model::PortRef> members);

  /// Sweeps if a link has changed: gives LIDs to ports that lack one, routes by min-hop, and activates links.
  void catch_up();

 private:
  void sweep();
  std::vector<model::PortRef> reachable_ports() const;
  model::Fabric routed(const std::vector<model::PortRef>& ports) const;
  void assign_lids(const std::vector<model::PortRef>& ports);

  Network& network_;
  model::PortRef home_;
  model::Manager master_{wire::SmState::master};
  std::map<model::PortRef, model::Manager> others_;
  std::map<std::uint16_t, std::vector<model::PortRef>> groups_;
  bool is_running_ = false;
  bool is_sweep_due_ = false;
  std::uint32_t activity_ = 0;
};

}  // namespace ibsh::sim
