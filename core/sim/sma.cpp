#include "sim/agents.h"

namespace ibsh::sim {
namespace {

using namespace wire;

template <class Layout>
std::uint16_t reply_with(SmpData& data, const Layout& attribute) {
  data = recast<SmpData>(attribute);
  return status::ok;
}

std::uint16_t answer_node_info(const Device& device, const Arrival& arrival, SmpData& data) {
  if (arrival.is_set) return status::unsupported_attribute;
  NodeInfo info = device.node_info;
  info.port_guid = device.ports[arrival.at.port].guid.value;
  node_info::local_port.set(info, arrival.at.port);
  return reply_with(data, info);
}

std::uint16_t answer_switch_info(Device& device, const Arrival& arrival, SmpData& data) {
  if (!device.is_switch()) return status::unsupported_attribute;
  SwitchInfo& info = device.switch_info;
  if (arrival.is_set) {
    const auto wanted = recast<SwitchInfo>(data);
    if (wanted.lin_top >= info.lin_cap) return status::bad_value;
    info.lin_top = wanted.lin_top;
    info.mcast_top = wanted.mcast_top;
    info.def_port = wanted.def_port;
    info.def_mcast_pri_port = wanted.def_mcast_pri_port;
    info.def_mcast_not_port = wanted.def_mcast_not_port;
    switch_info::life_time.set(info, switch_info::life_time.get(wanted));
    if (switch_info::state_change.get(wanted) != 0) switch_info::state_change.set(info, 0);
  }
  return reply_with(data, info);
}

std::uint16_t answer_lft(Device& device, const Arrival& arrival, SmpData& data) {
  if (!device.is_switch()) return status::unsupported_attribute;
  const std::size_t first = std::size_t{arrival.modifier} * lids_per_lft_block;
  if (first >= device.switch_info.lin_cap) return status::bad_value;
  device.lft.resize(std::max(device.lft.size(), first + lids_per_lft_block), no_route);
  if (arrival.is_set) std::ranges::copy(data, &device.lft[first]);
  data = load<SmpData>(device.lft, first);
  return status::ok;
}

std::uint16_t answer_mellanox(Device& device, const Arrival& arrival, SmpData& data) {
  if (!may_run_fdr10(node_info::vendor_id.get(device.node_info), device.node_info.device_id))
    return status::unsupported_attribute;
  const auto number = addressed_port(device, arrival, arrival.modifier);
  if (!number) return status::bad_value;
  MlnxExtPortInfo& info = device.ports[*number].mellanox;
  if (arrival.is_set) {
    const auto wanted = recast<MlnxExtPortInfo>(data);
    if ((wanted.link_speed_enabled | info.link_speed_supported) != info.link_speed_supported) return status::bad_value;
    if ((wanted.state_change_enable & 1U) != 0) info.link_speed_enabled = wanted.link_speed_enabled;
  }
  return reply_with(data, info);
}

bool opens(const PortInfo& guard, std::uint64_t m_key) { return guard.m_key == 0 || guard.m_key == m_key; }

}  // namespace

bool admits_smp(Device& device, const Arrival& arrival, std::uint64_t m_key) {
  PortInfo& guard = device.ports[device.end_port(arrival.at.port)].info;
  if (opens(guard, m_key) || (!arrival.is_set && port_info::m_key_protection.get(guard) < 2)) return true;
  if (guard.m_key_violations < all_ones(16))
    guard.m_key_violations = static_cast<std::uint16_t>(guard.m_key_violations + 1);
  return false;
}

std::optional<std::uint16_t> answer_smp(Network& network, SubnetManager& manager, const Arrival& arrival,
                                        std::uint64_t m_key, SmpData& data) {
  Device& device = network.device(arrival.at.node);
  if (!admits_smp(device, arrival, m_key)) return std::nullopt;
  if (device.unknowns.covers_smp(arrival.attribute_id, arrival.modifier, arrival.at.port)) return std::nullopt;
  const PortInfo& guard = device.ports[device.end_port(arrival.at.port)].info;
  const bool hides_key = !opens(guard, m_key) && port_info::m_key_protection.get(guard) == 1;
  switch (arrival.attribute_id) {
    case NodeInfo::id: return answer_node_info(device, arrival, data);
    case SwitchInfo::id: return answer_switch_info(device, arrival, data);
    case LftBlock::id: return answer_lft(device, arrival, data);
    case MlnxExtPortInfo::id: return answer_mellanox(device, arrival, data);
    case ArInfo::id:
      return device.adaptive_routing && !arrival.is_set ? reply_with(data, *device.adaptive_routing)
                                                        : status::unsupported_attribute;
    case NodeDescription::id:
      if (arrival.is_set) device.description = recast<NodeDescription>(data);
      return reply_with(data, device.description);
    case SmInfo::id:
      if (!manager.runs_at(arrival.at)) return status::unsupported_attribute;
      // A lone master has nobody to hand over to.
      return arrival.is_set ? status::bad_value : reply_with(data, manager.next_info(arrival.at));
    case PortInfo::id: {
      const std::uint16_t result = answer_port_info(network, arrival, data);
      if (hides_key) span_of(&PortInfo::m_key).set(data, 0);
      return result;
    }
    default: return answer_table(device, arrival, data);
  }
}

}  // namespace ibsh::sim
