#include "sim/subnet_manager.h"

#include "model/planes.h"
#include "routing/min_hop.h"
#include "sim/switch_tables.h"

namespace ibsh::sim {

using model::PortRef;
using namespace wire;

void SubnetManager::set_running(bool is_running) {
  is_running_ = is_sweep_due_ = is_running;
  Be32& mask = network_.port(home_).info.capability_mask;
  mask = is_running ? mask | capability::is_sm : mask & ~capability::is_sm;
}

bool SubnetManager::runs_at(PortRef at) const {
  at.port = network_.device(at.node).end_port(at.port);
  return (at == home_ && is_running_) || others_.contains(at);
}

SmInfo SubnetManager::next_info(PortRef at) {
  at.port = network_.device(at.node).end_port(at.port);
  const model::Manager manager = at == home_ && is_running_ ? master_ : others_.at(at);
  SmInfo info{};
  info.guid = network_.port(at).guid.value;
  info.act_count = ++activity_;
  sm_info::state.set(info, static_cast<unsigned>(manager.state) & sm_info::state.mask());
  sm_info::priority.set(info, manager.priority);
  return info;
}

void SubnetManager::take_places_from(const model::Fabric& reading) {
  groups_ = routing::groups_of(reading);
  if (!reading.topics.contains(model::Topic::managers)) return;
  if (!reading.claims_sm(home_)) set_running(false);
  is_running_ = false;
  for (model::NodeId id = 0; id < reading.nodes.size(); ++id) {
    for (std::size_t number = 0; number < reading.nodes[id].ports.size(); ++number) {
      const PortRef at{id, static_cast<PortNumber>(number)};
      const auto& manager = reading.port(at).manager;
      if (!manager) continue;
      if (is_running_ || manager->state != SmState::master) {
        others_[at] = *manager;
      } else {
        home_ = at;
        master_ = *manager;
        is_running_ = true;
      }
    }
  }
}

void SubnetManager::set_members(std::uint16_t mlid, std::vector<PortRef> members) {
  groups_[mlid] = std::move(members);
  is_sweep_due_ = true;
}

void SubnetManager::catch_up() {
  is_sweep_due_ |= network_.take_link_change();
  if (is_running_ && std::exchange(is_sweep_due_, false)) sweep();
}

std::vector<PortRef> SubnetManager::reachable_ports() const {
  const PortRef origin = home_;
  std::vector<PortRef> ports;
  std::vector<bool> entered(network_.topology().nodes.size());
  const auto enter = [&](PortRef at) {
    const Device& device = network_.device(at.node);
    if (!device.is_switch()) return ports.push_back(at);
    if (entered[at.node]) return;
    entered[at.node] = true;
    for (std::size_t number = 0; number < device.ports.size(); ++number)
      ports.push_back({at.node, static_cast<PortNumber>(number)});
  };
  enter(origin);
  // The list grows while it is walked.
  for (std::size_t next = 0; next < ports.size();) {
    const PortRef at = ports[next++];
    const auto peer = network_.across(at);
    if (peer && *peer != origin && (at == origin || network_.device(at.node).is_switch())) enter(*peer);
  }
  return ports;
}

void SubnetManager::assign_lids(const std::vector<PortRef>& ports) {
  std::vector<bool> taken(Lid::permissive + 1);
  for (model::NodeId id = 0; id < network_.topology().nodes.size(); ++id) {
    for (const DevicePort& port : network_.device(id).ports) {
      std::fill_n(taken.begin() + port.info.base_lid.value(), 1U << port_info::lmc.get(port.info), true);
    }
  }
  Lid free{1};
  for (const PortRef at : ports) {
    PortInfo& info = network_.port(at).info;
    if (network_.device(at.node).end_port(at.port) != at.port || network_.device(at.node).faults.silent) continue;
    while (free.is_unicast() && taken[free.value]) ++free.value;
    for (const PortRef plane : planes_at(network_.topology(), at)) {
      if (plane != at && !assigned_lid(info.base_lid)) info.base_lid = network_.port(plane).info.base_lid;
    }
    if (!assigned_lid(info.base_lid) && free.is_unicast()) {
      info.base_lid = free.value++;
      port_info::lmc.set(info, 0);
    }
    info.subnet_prefix = 0xfe80000000000000;
    info.master_sm_base_lid = network_.port(home_).info.base_lid;
  }
}

model::Fabric SubnetManager::routed(const std::vector<PortRef>& ports) const {
  model::Fabric fabric = network_.current();
  routing::MinHopOptions options{.keeps_existing = true};
  for (const PortRef at : ports) {
    const Device& device = network_.device(at.node);
    const auto peer = network_.across(at);
    if (at.port == 0) {
      fabric.nodes[at.node].forwarding = std::make_shared<model::Forwarding>(model::Forwarding{device.lft, {}, {}});
    } else if (peer && device.is_switch() && state_of(network_.port(at).info) == PortState::init) {
      options.keeps_existing = false;
    }
  }
  routing::Groups groups = groups_;
  const std::set<PortRef> in_reach(ports.begin(), ports.end());
  for (auto& group : groups) std::erase_if(group.second, [&](PortRef at) { return !in_reach.contains(at); });
  route_min_hop(fabric, options, groups);
  return fabric;
}

void SubnetManager::sweep() {
  const std::vector<PortRef> ports = reachable_ports();
  assign_lids(ports);
  const model::Fabric plan = routed(ports);
  for (const PortRef at : ports) {
    PortInfo& info = network_.port(at).info;
    if (has_link(info)) set_state(info, PortState::active);
    if (at.port != 0) continue;
    Device& device = network_.device(at.node);
    program_lft(device, tables_of(plan.nodes[at.node]));
    program_mft(device, tables_of(plan.nodes[at.node]));
    device.unknowns.know_tables();
    switch_info::state_change.set(device.switch_info, 0);
  }
}

}  // namespace ibsh::sim
