#include "sim/network.h"

#include "base/error.h"

namespace ibsh::sim {
namespace {

using model::NodeId;
using model::PortRef;
using namespace wire;

bool enables(const DevicePort& port, Width width) { return (port.info.link_width_enabled & width.code) != 0; }

bool enables(const DevicePort& port, Speed speed) {
  if (speed == fdr10) return (port.mellanox.link_speed_enabled & speed.code) != 0;
  const unsigned mask = std::ranges::find(speed_fields, speed.field, &SpeedFields::field)->enabled.get(port.info);
  return mask != port_info::no_extended_speeds && (mask & speed.code) != 0;
}

/// A code without a name is taken as it is: a topology may plant one.
template <class Code, std::size_t Size>
std::optional<Code> negotiate(const std::array<Named<Code>, Size>& table, Code limit, const DevicePort& a,
                              const DevicePort& b) {
  const auto best = rank(limit);
  if (!best) return limit;
  for (std::size_t place = *best + 1; place-- > 0;) {
    if (enables(a, table[place].code) && enables(b, table[place].code)) return table[place].code;
  }
  return std::nullopt;
}

bool will_train(const DevicePort& port) { return !port.is_pulled && phys_state_of(port.info) == PhysState::polling; }

void take_down(DevicePort& port) {
  static const std::size_t link_downed = counter_index("link_downed");
  if (state_of(port.info) != PortState::down) ++port.counters[link_downed];
  set_state(port.info, PortState::down);
  if (phys_state_of(port.info) == PhysState::link_up)
    set_phys_state(port.info, static_cast<PhysState>(port_info::link_down_default.get(port.info)));
}

void bring_up(DevicePort& port, Width width, Speed speed) {
  set_state(port.info, PortState::init);
  set_phys_state(port.info, PhysState::link_up);
  port.info.link_width_active = width.code;
  port.mellanox.link_speed_active = speed == fdr10 ? fdr10.code : 0;
  for (const SpeedFields& fields : speed_fields) {
    const unsigned otherwise = fields.field == Speed::Field::base ? qdr.code : 0;
    fields.active.set(port.info, fields.field == speed.field ? speed.code : otherwise);
  }
}

}  // namespace

Network::Network(model::Fabric topology) : topology_(std::move(topology)) {
  devices_.reserve(topology_.nodes.size());
  for (NodeId id = 0; id < topology_.nodes.size(); ++id) {
    Device& device = devices_.emplace_back(make_device(topology_, id));
    device.board = Board(device.node_info.device_id, device.is_switch());
    device.board.guid = topology_.nodes[id].guid;
    device.board.environment.physical = {&topology_, id};
  }
  for (const model::Link& link : topology_.links()) train(link.a, link.b);
}

model::Fabric Network::current() const {
  model::Fabric fabric = topology_;
  for (NodeId id = 0; id < devices_.size(); ++id) {
    model::Node& node = fabric.nodes[id];
    node.description = text_of(devices_[id].description.description);
    for (std::size_t number = 0; number < node.ports.size(); ++number) {
      const PortRef at{id, static_cast<PortNumber>(number)};
      node.ports[number].peer = across(at);
      node.ports[number].lid = assigned_lid(port(at).info.base_lid);
      node.ports[number].lmc = static_cast<std::uint8_t>(port_info::lmc.get(port(at).info));
    }
  }
  return fabric;
}

std::optional<PortRef> Network::across(PortRef at) const {
  if (!devices_[at.node].has_port(at.port) || !has_link(port(at).info)) return std::nullopt;
  return topology_.port(at).peer;
}

void Network::mark_change(PortRef at) {
  links_changed_ = true;
  switch_info::state_change.set(devices_[at.node].switch_info, 1);
}

void Network::retrain(PortRef at, Drop why) {
  const auto peer = topology_.port(at).peer;
  if (!peer) return;
  if (why == Drop::command && phys_state_of(port(at).info) == PhysState::disabled) why = Drop::disabled;
  note_retraining(devices_[at.node], at.port, why, true, now_);
  note_retraining(devices_[peer->node], peer->port, why, false, now_);
  take_down(port(at));
  take_down(port(*peer));
  train(at, *peer);
}

void Network::train(PortRef at, PortRef peer) {
  DevicePort& a = port(at);
  DevicePort& b = port(peer);
  mark_change(at);
  mark_change(peer);
  const auto width = negotiate(widths, a.cable_width, a, b);
  const auto speed = negotiate(speeds, a.cable_speed, a, b);
  const bool have_power = devices_[at.node].is_powered && devices_[peer.node].is_powered;
  if (!have_power || !will_train(a) || !will_train(b) || !width || !speed) return;
  bring_up(a, *width, *speed);
  bring_up(b, *width, *speed);
}

PortRef Network::other_end(PortRef at) const {
  const auto peer = topology_.port(at).peer;
  if (!peer) fail(ErrorKind::target, "{} has no cable", topology_.label(at));
  return *peer;
}

void Network::set_pulled(PortRef at, bool is_pulled) {
  const PortRef peer = other_end(at);
  if (port(at).is_pulled == is_pulled) return;
  port(at).is_pulled = port(peer).is_pulled = is_pulled;
  retrain(at, Drop::unplugged);
}

void Network::swap_cable(PortRef at) {
  set_pulled(at, true);
  for (const PortRef end : {at, other_end(at)}) note_new_cable(devices_[end.node], end.port, now_);
  set_pulled(at, false);
}

void Network::limit_cable(PortRef at, const Rate& rate) {
  for (const PortRef end : {other_end(at), at}) {
    port(end).cable_width = rate.width.value_or(port(end).cable_width);
    port(end).cable_speed = rate.speed.value_or(port(end).cable_speed);
  }
  retrain(at);
}

void Network::restart_at(NodeId id, transport::Time time) {
  constexpr std::chrono::seconds boot_time{4};
  power_changes_.insert({{time, {id, false}}, {time + boot_time, {id, true}}});
}

void Network::advance(transport::Time now) {
  while (!power_changes_.empty() && power_changes_.begin()->first <= now) {
    const auto [time, change] = *power_changes_.begin();
    power_changes_.erase(power_changes_.begin());
    now_ = time;
    // What a port counted so far goes by the time at which the board last started.
    set_powered(change.node, change.is_powered);
    devices_[change.node].board.restart(time);
  }
  now_ = now;
}

void Network::set_powered(NodeId id, bool is_powered) {
  Device& device = devices_[id];
  device.is_powered = is_powered;
  device.lft.clear();
  for (std::size_t number = 1; number < device.ports.size(); ++number) {
    retrain({id, static_cast<PortNumber>(number)}, Drop::restart);
    note_restart(device, static_cast<PortNumber>(number), now_);
    device.ports[number].counters = {};
    device.ports[number].details = {};
  }
}

std::optional<PortRef> Network::follow(PortRef from, const DirectedRoute& route) const {
  PortRef at = from;
  bool is_first_hop = true;
  for (const PortNumber exit : route.hops()) {
    // Passing on a directed SMP is the work of a switch's agent, which may be silent.
    const Device& here = devices_[at.node];
    const bool forwards = is_first_hop || (here.is_switch() && !here.faults.silent);
    const auto next = forwards ? across({at.node, exit}) : std::nullopt;
    if (!next) return std::nullopt;
    at = *next;
    is_first_hop = false;
  }
  return at;
}

bool Network::owns(PortRef at, Lid lid) const {
  const PortInfo& info = port({at.node, devices_[at.node].end_port(at.port)}).info;
  const unsigned lmc = port_info::lmc.get(info);
  return lid.is_unicast() && unsigned{info.base_lid} >> lmc == unsigned{lid.value} >> lmc;
}

std::optional<PortRef> Network::forward(PortRef from, Lid destination, bool is_smp, std::size_t* links_crossed) const {
  PortRef at = from;
  // A packet that loops runs out of life.
  for (std::size_t hops = 0; hops <= devices_.size(); ++hops) {
    if (links_crossed != nullptr) *links_crossed = hops;
    const Device& here = devices_[at.node];
    PortRef exit = at;
    if (here.is_switch()) {
      const bool has_entry = destination.value <= here.switch_info.lin_top && destination.value < here.lft.size();
      exit.port = has_entry ? here.lft[destination.value] : no_route;
      if (exit.port == 0) return owns(at, destination) ? std::optional(at) : std::nullopt;
    } else if (owns(at, destination)) {
      return at;
    } else if (hops > 0) {
      return std::nullopt;
    }
    const auto next = across(exit);
    if (!next || (!is_smp && state_of(port(exit).info) != PortState::active)) return std::nullopt;
    at = *next;
  }
  return std::nullopt;
}

}  // namespace ibsh::sim
