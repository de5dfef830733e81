#include "sim/agents.h"

namespace ibsh::sim {
namespace {

using namespace wire;

/// An enabled mask after a Set: 0 keeps it, and all ones mean all that is supported. None if it is not allowed.
std::optional<unsigned> enabled_after(unsigned wanted, unsigned now, unsigned supported, unsigned all) {
  if (wanted == 0) return now;
  if (wanted == all) return supported;
  return (wanted & ~supported) == 0 ? std::optional(wanted) : std::nullopt;
}

bool take_rates(PortInfo& info, const PortInfo& wanted, bool with_extended_speeds) {
  const auto width = enabled_after(wanted.link_width_enabled, info.link_width_enabled, info.link_width_supported, 0xff);
  if (!width) return false;
  info.link_width_enabled = static_cast<std::uint8_t>(*width);
  for (const SpeedFields& fields : speed_fields) {
    if (fields.field != Speed::Field::base && !with_extended_speeds) continue;
    const unsigned asked = fields.enabled.get(wanted);
    const auto mask =
        asked == port_info::no_extended_speeds
            ? asked
            : enabled_after(asked, fields.enabled.get(info), fields.supported.get(info), fields.enabled.mask());
    if (!mask) return false;
    fields.enabled.set(info, *mask);
  }
  return true;
}

bool take_link_settings(PortInfo& info, const PortInfo& wanted) {
  using namespace port_info;
  if (neighbor_mtu.get(wanted) == 0 || neighbor_mtu.get(wanted) > mtu_cap.get(info) ||
      operational_vls.get(wanted) > vl_cap.get(info))
    return false;
  for (const auto field : {link_down_default, operational_vls}) {
    if (field.get(wanted) != 0) field.set(info, field.get(wanted));
  }
  for (const auto field :
       {neighbor_mtu, init_type_reply, vl_stall_count, hoq_life, partition_enforcement_inbound,
        partition_enforcement_outbound, filter_raw_inbound, filter_raw_outbound, local_phy_errors, overrun_errors}) {
    field.set(info, field.get(wanted));
  }
  info.vl_high_limit = wanted.vl_high_limit;
  return true;
}

bool take_end_port_settings(PortInfo& info, const PortInfo& wanted) {
  using namespace port_info;
  if (!assigned_lid(wanted.base_lid) || !assigned_lid(wanted.master_sm_base_lid)) return false;
  info.m_key = wanted.m_key;
  info.subnet_prefix = wanted.subnet_prefix;
  for (const auto word : {&PortInfo::base_lid, &PortInfo::master_sm_base_lid, &PortInfo::m_key_lease_period,
                          &PortInfo::m_key_violations, &PortInfo::p_key_violations, &PortInfo::q_key_violations}) {
    info.*word = wanted.*word;
  }
  for (const auto field : {m_key_protection, lmc, sm_sl, mcast_pkey_trap_suppression, subnet_timeout})
    field.set(info, field.get(wanted));
  return true;
}

bool may_move(PortState from, PortState to) {
  return to <= PortState::down || (from == PortState::init && to == PortState::armed) ||
         (from == PortState::armed && to == PortState::active);
}

/// All of it or nothing.
bool set_port_info(Network& network, model::PortRef at, const PortInfo& wanted, bool with_extended_speeds) {
  PortInfo info = network.port(at).info;
  const PortState state = state_of(wanted);
  const PhysState phys_state = phys_state_of(wanted);
  const bool drops_link = state == PortState::down || phys_state != PhysState::no_change;
  const bool is_end_port = network.device(at.node).end_port(at.port) == at.port;
  if (!may_move(state_of(info), state) || phys_state > PhysState::disabled || (drops_link && at.port == 0) ||
      !take_rates(info, wanted, with_extended_speeds) || !take_link_settings(info, wanted) ||
      (is_end_port && !take_end_port_settings(info, wanted))) {
    return false;
  }
  if (state > PortState::down) set_state(info, state);
  if (phys_state != PhysState::no_change) set_phys_state(info, phys_state);
  network.port(at).info = info;
  if (drops_link) network.retrain(at);
  return true;
}

}  // namespace

std::uint16_t answer_port_info(Network& network, const Arrival& arrival, SmpData& data) {
  const auto number =
      addressed_port(network.device(arrival.at.node), arrival, arrival.modifier & ~port_info::sets_extended_speeds);
  if (!number) return status::bad_value;
  const model::PortRef at{arrival.at.node, *number};
  const bool with_extended_speeds = (arrival.modifier & port_info::sets_extended_speeds) != 0;
  const bool is_accepted = !arrival.is_set || set_port_info(network, at, recast<PortInfo>(data), with_extended_speeds);
  PortInfo info = network.port(at).info;
  info.local_port_num = arrival.at.port;
  data = recast<SmpData>(info);
  return is_accepted ? status::ok : status::bad_value;
}

}  // namespace ibsh::sim
