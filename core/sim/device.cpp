#include "sim/device.h"

namespace ibsh::sim {
namespace {

using namespace wire;

constexpr std::uint32_t mellanox = 0x0002c9;
constexpr std::uint16_t quantum_pci_id = 0xd2f0;
constexpr std::uint16_t connectx6_pci_id = 0x101b;

/// A port supports every rate up to its cable's, and at least 4x.
void offer_rates(DevicePort& port) {
  const std::size_t widest = std::max(rank(port.cable_width), rank(width_4x)).value_or(0);
  for (const auto& width : std::span(widths).first(widest + 1)) port.info.link_width_supported |= width.code.code;
  port.info.link_width_enabled = port.info.link_width_supported;
  for (const auto& [name, speed] : std::span(speeds).first(rank(port.cable_speed).value_or(0) + 1)) {
    if (speed == fdr10) port.mellanox.link_speed_supported = port.mellanox.link_speed_enabled = fdr10.code;
    for (const SpeedFields& fields : speed_fields) {
      if (fields.field != speed.field) continue;
      fields.supported.set(port.info, fields.supported.get(port.info) | speed.code);
      fields.enabled.set(port.info, fields.supported.get(port.info));
    }
  }
}

PortInfo power_on_port_info() {
  constexpr unsigned mtu_4096 = 5;
  constexpr unsigned eight_vls = 4;
  PortInfo info{};
  set_state(info, PortState::down);
  set_phys_state(info, PhysState::polling);
  port_info::link_down_default.set(info, static_cast<unsigned>(PhysState::polling));
  port_info::mtu_cap.set(info, mtu_4096);
  port_info::neighbor_mtu.set(info, mtu_4096);
  port_info::vl_cap.set(info, eight_vls);
  port_info::operational_vls.set(info, eight_vls);
  info.vl_arb_high_cap = info.vl_arb_low_cap = 8;
  return info;
}

void make_end_port(DevicePort& port, const model::Port& planned, Speed fastest) {
  using namespace capability;
  PortInfo& info = port.info;
  info.capability_mask = sl_mapping | has_led | system_guid | extended_speeds | has_mask2;
  unsigned mask2 = capability2::set_description | capability2::port_info_extended | capability2::width_2x;
  if (rank(fastest) >= rank(hdr)) mask2 |= capability2::hdr;
  if (rank(fastest) >= rank(ndr)) mask2 |= capability2::ndr;
  if (fastest == xdr) mask2 |= capability2::extended_speeds2;
  info.capability_mask2 = static_cast<std::uint16_t>(mask2);
  info.guid_cap = 16;
  info.base_lid = planned.lid.value_or(Lid{}).value;
  port_info::lmc.set(info, planned.lmc);
}

NodeInfo make_node_info(const model::Node& node) {
  NodeInfo info{};
  info.base_version = info.class_version = 1;
  info.node_type = static_cast<std::uint8_t>(node.type);
  info.num_ports = node.port_count();
  info.sys_guid = node.system_guid.value;
  info.node_guid = node.guid.value;
  info.partition_cap = node.is_switch() ? 8 : 128;
  info.device_id = node.device_id.value_or(node.is_switch() ? quantum_pci_id : connectx6_pci_id);
  node_info::vendor_id.set(info, node.vendor_id.value_or(mellanox));
  return info;
}

void make_switch(Device& device) {
  device.adaptive_routing = ArInfo{};
  SwitchInfo& info = device.switch_info;
  info.lin_cap = Lid::first_multicast;
  info.mcast_cap = 1024;
  info.enforce_cap = 32;
  switch_info::enhanced_port0.set(info, 1);
  PortInfo& port0 = device.ports[0].info;
  set_state(port0, PortState::init);
  set_phys_state(port0, PhysState::link_up);
  port0.link_width_active = width_4x.code;
  port_info::speed_active.set(port0, sdr.code);
}

}  // namespace

Device make_device(const model::Fabric& topology, model::NodeId id) {
  const model::Node& node = topology.nodes[id];
  Device device;
  device.node_info = make_node_info(node);
  device.description = {make_description(node.description.value_or("").substr(0, sizeof(DescriptionText)))};
  device.ports.resize(node.ports.size());

  Speed fastest = sdr;
  for (const PortNumber number : node.linked_ports()) {
    const Rate rate = rate_of(topology, {{id, number}, node.ports[number].peer.value_or(model::PortRef{id, number})});
    DevicePort& port = device.ports[number];
    port.cable_width = rate.width.value_or(width_4x);
    port.cable_speed = rate.speed.value_or(sdr);
    if (rank(port.cable_speed) > rank(fastest)) fastest = port.cable_speed;
  }
  for (std::size_t number = 0; number < node.ports.size(); ++number) {
    DevicePort& port = device.ports[number];
    port.guid = node.ports[number].guid.value_or(Guid{node.guid.value + (node.is_switch() ? 0 : number)});
    port.info = power_on_port_info();
    if (!node.ports[number].peer) port.cable_speed = fastest;
    offer_rates(port);
    if (!node.is_switch() || number == 0) make_end_port(port, node.ports[number], fastest);
  }
  if (node.is_switch()) make_switch(device);
  device.pma = {PmaCapabilities::extended | PmaCapabilities::xmit_wait,
                rank(fastest) >= rank(ndr) ? PmaCapabilities::extended_errors : 0};
  return device;
}

}  // namespace ibsh::sim
