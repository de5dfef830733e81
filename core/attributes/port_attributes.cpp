#include "access/link_guard.h"
#include "access/port_writer.h"
#include "attributes/field_block.h"

namespace ibsh::attributes {
namespace {

using namespace wire;
using access::Outage;
using Access = Field::Access;

/// The fields that a switch has only on its port 0.
bool is_for_end_ports(std::string_view field) {
  constexpr std::array names{"lid",
                             "lmc",
                             "sm_lid",
                             "sm_sl",
                             "gid_prefix",
                             "capability_mask",
                             "capabilities",
                             "capability_mask2",
                             "m_key",
                             "m_key_protection",
                             "m_key_lease_period",
                             "m_key_violations",
                             "p_key_violations",
                             "q_key_violations",
                             "guid_cap",
                             "client_reregister",
                             "multicast_pkey_trap_suppression",
                             "subnet_timeout",
                             "resp_time",
                             "diag_code"};
  return std::ranges::count(names, field) > 0;
}

/// None if writing `wanted` leaves the link as it is.
std::optional<Outage> outage_from(const PortInfo& now, const PortInfo& wanted) {
  const PhysState ordered = phys_state_of(wanted);
  if (!has_link(now) || (state_of(wanted) != PortState::down && ordered == PhysState::no_change)) return std::nullopt;
  const auto down_default = [](const PortInfo& info) {
    return static_cast<PhysState>(port_info::link_down_default.get(info));
  };
  PhysState next = ordered;
  if (next == PhysState::no_change) next = down_default(wanted);
  if (next == PhysState::no_change) next = down_default(now);
  return next == PhysState::sleep || next == PhysState::disabled ? Outage::lasting : Outage::brief;
}

PortInfo change_port_info(const AttributeCall& call, PortNumber port, const PortInfo& now,
                          const PortInfo& capabilities) {
  const Device& device = call.device;
  for (const Change& change : call.changes) {
    if (device.is_switch() && port != 0 && is_for_end_ports(change.field)) {
      fail(ErrorKind::usage, "a switch has {} only on its port 0: use {}/0", change.field, device.smp.label());
    }
  }
  const auto changed = [&](const PortInfo& base) {
    return recast<PortInfo>(with_changes(call, recast<SmpData>(without_changes(base))));
  };
  PortInfo wanted = changed(now);
  const bool changes_lids = wanted.base_lid != now.base_lid || port_info::lmc.get(wanted) != port_info::lmc.get(now);
  if (changes_lids && !call.options.is_forced) {
    require_free_lids(call.context, device, port, wanted);
    // The SM may have changed the port during that sweep.
    wanted = changed(device.smp.get<PortInfo>(port));
  }
  mgmt::SmpClient smp = device.smp;
  if (const auto outage = outage_from(now, wanted)) {
    const bool is_forced = call.options.is_forced;
    if (port == 0 && !is_forced) {
      fail(ErrorKind::refused, "port 0 of {} is the switch's own: say which port, or add -force", smp.label());
    }
    smp = approach_link(call.context, device, port, *outage, is_forced).smp;
    // Read again, so as not to write back what the SM has changed during that sweep.
    wanted = changed(smp.get<PortInfo>(port));
  }
  const PortInfo read_back = access::PortWriter(device, port, capabilities).write(smp, wanted);
  require_applied(call, recast<SmpData>(wanted), recast<SmpData>(read_back));
  return read_back;
}

/// Unknown if the link may run FDR10 and the device does not say.
Value speed_of(const Device& device, PortNumber port, Speed speed, std::vector<Problem>& problems) {
  if (speed != qdr || !may_run_fdr10(node_info::vendor_id.get(device.info), device.info.device_id))
    return to_string(speed);
  try {
    return to_string(runs_fdr10(device.smp.get<MlnxExtPortInfo>(port)) ? fdr10 : qdr);
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::status) return to_string(qdr);
    if (error.kind() != ErrorKind::timeout) throw;
    problems.push_back({.guid = device.guid(), .port = port, .message = error.what()});
    return {};
  }
}

View access_port_info(const AttributeCall& call) {
  const Device& device = call.device;
  const PortNumber port = device.port();
  const bool is_external = device.is_switch() && port != 0;
  const PortInfo capabilities = device.end_port_info(port);
  auto info = is_external ? device.smp.get<PortInfo>(port) : capabilities;
  if (!call.changes.empty()) info = change_port_info(call, port, info, capabilities);

  std::vector<Problem> problems;
  // A port without a link keeps the rate that it last had in its active fields.
  Record leading{
      {"port", port},
      {"width", has_link(info) ? Value(to_string(Width{info.link_width_active})) : Value()},
      {"speed", has_link(info) ? speed_of(device, port, active_speed(info, capabilities), problems) : Value()}};
  if (!is_external && (device.is_switch() || port == entry_port(device.info))) {
    leading.push_back({"gid", to_string(Gid{info.subnet_prefix, Guid{device.info.port_guid}})});
  }
  View result = show_fields(call, recast<SmpData>(info), std::move(leading));
  result.problems = std::move(problems);
  if (is_external && call.changes.empty()) {
    // Their zeros would read as "no SM".
    Record meaningful = *result.value.as<Record>();
    std::erase_if(meaningful, [](const Member& member) { return is_for_end_ports(member.key); });
    result.summary = std::move(meaningful);
  }
  return result;
}

View access_extended(const AttributeCall& call) {
  return access_fields<PortInfoExtended>(call, call.device.port(), {{"port", call.device.port()}});
}

View access_mellanox(const AttributeCall& call) {
  const PortNumber port = call.device.port();
  return access_fields<MlnxExtPortInfo>(call, port, {{"port", port}}, [](MlnxExtPortInfo info) {
    // The device takes the enabled speeds only from a Set that has this bit.
    info.state_change_enable = 1;
    return info;
  });
}

template <class State>
CodeNames state_names(std::initializer_list<State> states) {
  CodeNames names;
  for (const State state : states) names.push_back({to_string(state), static_cast<std::uint64_t>(state)});
  return names;
}

/// Names for the bits of a mask, from bit 0 up; an empty one skips its bit.
Codec bit_names(std::initializer_list<std::string_view> names) {
  CodeNames bits;
  std::uint64_t bit = 1;
  for (const std::string_view name : names) {
    if (!name.empty()) bits.push_back({std::string(name), bit});
    bit <<= 1U;
  }
  return codec::set_of(bits);
}

Codec capability_names() {
  return bit_names({"",
                    "SM",
                    "Notice",
                    "Trap",
                    "OptionalIPD",
                    "AutomaticMigration",
                    "SLMapping",
                    "MKeyNVRAM",
                    "PKeyNVRAM",
                    "LEDInfo",
                    "SMDisabled",
                    "SystemImageGUID",
                    "PKeySwitchExternalPortTrap",
                    "CableInfo",
                    "ExtendedSpeeds",
                    "CapabilityMask2",
                    "CommunicationManagement",
                    "SNMPTunneling",
                    "Reinit",
                    "DeviceManagement",
                    "VendorClass",
                    "DRNotice",
                    "CapabilityMaskNotice",
                    "BootManagement",
                    "LinkRoundTripLatency",
                    "ClientReregistration",
                    "OtherLocalChangesNotice",
                    "LinkSpeedWidthPairsTable",
                    "VendorMadsTable",
                    "MulticastPKeyTrapSuppression",
                    "MulticastFDBTop",
                    "HierarchyInfo"});
}

std::vector<Field> link_fields() {
  using namespace port_info;
  using enum PhysState;
  const CodeNames phys_states = state_names({sleep, polling, disabled, training, link_up, recovery, test});
  const CodeNames widths = codec::width_names();
  const CodeNames base = codec::speed_names(Speed::Field::base);
  const CodeNames ext = codec::speed_names(Speed::Field::extended);
  const CodeNames ext2 = codec::speed_names(Speed::Field::extended2);
  const auto or_none = [](CodeNames names) {
    names.push_back({"none", 0});
    return codec::one_of(names);
  };
  return {
      field("state", state,
            codec::one_of(state_names({PortState::down, PortState::armed, PortState::active, PortState::init}), 3),
            Access::order),
      field("phys_state", phys_state, codec::one_of(phys_states, 3), Access::order),
      writable("link_down_default", link_down_default, codec::one_of(phys_states, 2)),
      field("link_width_active", &PortInfo::link_width_active, codec::one_of(widths)),
      writable("link_width_enabled", &PortInfo::link_width_enabled, codec::set_of(widths)),
      field("link_width_supported", &PortInfo::link_width_supported, codec::set_of(widths)),
      field("link_speed_active", speed_active, or_none(base)),
      writable("link_speed_enabled", speed_enabled, codec::set_of(base)),
      field("link_speed_supported", speed_supported, codec::set_of(base)),
      field("link_speed_ext_active", speed_ext_active, or_none(ext)),
      writable("link_speed_ext_enabled", speed_ext_enabled, codec::set_of(ext, no_extended_speeds)),
      field("link_speed_ext_supported", speed_ext_supported, codec::set_of(ext)),
      field("link_speed_ext2_active", speed_ext2_active, or_none(ext2)),
      writable("link_speed_ext2_enabled", speed_ext2_enabled, codec::set_of(ext2)),
      field("link_speed_ext2_supported", speed_ext2_supported, codec::set_of(ext2)),
  };
}

std::vector<Field> port_info_fields() {
  using namespace port_info;
  const Codec lid = codec::number(1, Lid::last_unicast);
  const Codec vls = codec::one_of({{"VL0", 1}, {"VL0-1", 2}, {"VL0-3", 3}, {"VL0-7", 4}, {"VL0-14", 5}}, 5);
  std::vector<Field> fields = link_fields();
  fields.insert(fields.end(),
                {
                    writable("lid", &PortInfo::base_lid, lid),
                    writable("lmc", lmc),
                    writable("sm_lid", &PortInfo::master_sm_base_lid, lid),
                    writable("sm_sl", sm_sl),
                    writable("gid_prefix", &PortInfo::subnet_prefix, codec::prefix()),
                    field("capability_mask", &PortInfo::capability_mask, codec::hex()),
                    field("capabilities", &PortInfo::capability_mask, capability_names()),
                    field("capability_mask2", &PortInfo::capability_mask2, codec::hex()),
                    writable("neighbor_mtu", neighbor_mtu, codec::mtu()),
                    field("mtu_cap", mtu_cap, codec::mtu()),
                    writable("operational_vls", operational_vls, vls),
                    field("vl_cap", vl_cap, vls),
                    writable("vl_high_limit", &PortInfo::vl_high_limit),
                    field("vl_arb_high_cap", &PortInfo::vl_arb_high_cap),
                    field("vl_arb_low_cap", &PortInfo::vl_arb_low_cap),
                    writable("vl_stall_count", vl_stall_count),
                    writable("hoq_life", hoq_life),
                    writable("partition_enforcement_inbound", partition_enforcement_inbound, codec::flag()),
                    writable("partition_enforcement_outbound", partition_enforcement_outbound, codec::flag()),
                    writable("filter_raw_inbound", filter_raw_inbound, codec::flag()),
                    writable("filter_raw_outbound", filter_raw_outbound, codec::flag()),
                    field("m_key", &PortInfo::m_key, codec::key(), Access::secret),
                    writable("m_key_protection", m_key_protection),
                    writable("m_key_lease_period", &PortInfo::m_key_lease_period),
                    writable("m_key_violations", &PortInfo::m_key_violations),
                    writable("p_key_violations", &PortInfo::p_key_violations),
                    writable("q_key_violations", &PortInfo::q_key_violations),
                    field("guid_cap", &PortInfo::guid_cap),
                    field("client_reregister", client_reregister, codec::flag(), Access::order),
                    writable("multicast_pkey_trap_suppression", mcast_pkey_trap_suppression),
                    writable("subnet_timeout", subnet_timeout),
                    field("resp_time", resp_time),
                    writable("local_phy_errors", local_phy_errors),
                    writable("overrun_errors", overrun_errors),
                    field("init_type", init_type),
                    writable("init_type_reply", init_type_reply),
                    field("max_credit_hint", &PortInfo::max_credit_hint),
                    field("link_round_trip", &PortInfo::link_round_trip),
                    field("diag_code", &PortInfo::diag_code, codec::hex()),
                    field("local_port", &PortInfo::local_port_num),
                });
  return fields;
}

std::vector<Field> extended_fields() {
  using Layout = PortInfoExtended;
  const Codec mask = codec::hex();
  return {
      field("capability_mask", &Layout::capability_mask, mask),
      field("fec_mode_active", &Layout::fec_mode_active),
      field("fdr_fec_supported", &Layout::fdr_fec_supported, mask),
      writable("fdr_fec_enabled", &Layout::fdr_fec_enabled, mask),
      field("edr_fec_supported", &Layout::edr_fec_supported, mask),
      writable("edr_fec_enabled", &Layout::edr_fec_enabled, mask),
      field("hdr_fec_supported", &Layout::hdr_fec_supported, mask),
      writable("hdr_fec_enabled", &Layout::hdr_fec_enabled, mask),
      field("ndr_fec_supported", &Layout::ndr_fec_supported, mask),
      writable("ndr_fec_enabled", &Layout::ndr_fec_enabled, mask),
  };
}

std::vector<Field> mellanox_fields() {
  using Layout = MlnxExtPortInfo;
  const Codec speeds = codec::set_of(codec::speed_names(Speed::Field::mellanox), 0);
  return {
      field("link_speed_active", &Layout::link_speed_active, speeds),
      writable("link_speed_enabled", &Layout::link_speed_enabled, speeds),
      field("link_speed_supported", &Layout::link_speed_supported, speeds),
      field("state_change_enable", &Layout::state_change_enable, codec::hex()),
  };
}

}  // namespace

std::vector<Attribute> port_attributes() {
  return {
      {"portinfo",
       {"pi"},
       "a port's state, rate, LID and limits",
       "`width` and `speed` are what the link runs at, worked out from the fields below them. On a switch only port 0 "
       "has a LID, keys and capabilities. Enabled widths and speeds are lists, or `all`, and take effect at the next "
       "`ib port reset`.",
       "ib set portinfo leaf2/6 link_width_enabled {1x 4x}",
       access_port_info,
       {},
       port_info_fields()},
      {"portinfoext",
       {"portinfoextended", "pie"},
       "a port's forward error correction",
       "",
       "ib get portinfoext leaf2/5",
       access_extended,
       {},
       extended_fields()},
      {"mlnxextportinfo",
       {"mepi"},
       "a Mellanox port's FDR10 settings",
       "",
       "ib get mlnxextportinfo leaf2/5",
       access_mellanox,
       {},
       mellanox_fields()},
  };
}

}  // namespace ibsh::attributes
