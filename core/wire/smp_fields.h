#pragma once

// The packed fields, codes and modifiers of the subnet management attributes.

#include <string>
#include <string_view>

#include "base/ids.h"
#include "wire/smp_attributes.h"

namespace ibsh::wire {

enum class NodeType : std::uint8_t { ca = 1, switch_node = 2, router = 3 };
enum class PortState : std::uint8_t { no_change, down, init, armed, active };
enum class PhysState : std::uint8_t { no_change, sleep, polling, disabled, training, link_up, recovery, test };
enum class SmState : std::uint8_t { not_active, discovering, standby, master };

/// How every code without a name is shown.
std::string unknown_code(std::uint64_t code);

std::string to_string(NodeType type);
std::string to_string(PortState state);
std::string to_string(PhysState state);
std::string to_string(SmState state);

std::string text_of(const DescriptionText& description);
/// Fails if the text has more than 64 bytes, or a NUL.
DescriptionText make_description(std::string_view text);

namespace node_info {
constexpr Bits<NodeInfo, Be32> local_port{&NodeInfo::port_num_vendor_id, 24, 8};
constexpr Bits<NodeInfo, Be32> vendor_id{&NodeInfo::port_num_vendor_id, 0, 24};
}  // namespace node_info

inline NodeType type_of(const NodeInfo& info) { return static_cast<NodeType>(info.node_type); }
inline PortNumber entry_port(const NodeInfo& info) { return static_cast<PortNumber>(node_info::local_port.get(info)); }

namespace switch_info {
constexpr Bits<SwitchInfo> life_time{&SwitchInfo::life_state, 3, 5};
constexpr Bits<SwitchInfo> state_change{&SwitchInfo::life_state, 2, 1};
constexpr Bits<SwitchInfo> optimized_sl2vl{&SwitchInfo::life_state, 0, 2};
constexpr Bits<SwitchInfo> inbound_enforcement_cap{&SwitchInfo::flags, 7, 1};
constexpr Bits<SwitchInfo> outbound_enforcement_cap{&SwitchInfo::flags, 6, 1};
constexpr Bits<SwitchInfo> filter_raw_inbound_cap{&SwitchInfo::flags, 5, 1};
constexpr Bits<SwitchInfo> filter_raw_outbound_cap{&SwitchInfo::flags, 4, 1};
constexpr Bits<SwitchInfo> enhanced_port0{&SwitchInfo::flags, 3, 1};
}  // namespace switch_info

namespace port_info {
constexpr Bits<PortInfo> speed_supported{&PortInfo::state_info1, 4, 4};
constexpr Bits<PortInfo> state{&PortInfo::state_info1, 0, 4};
constexpr Bits<PortInfo> phys_state{&PortInfo::state_info2, 4, 4};
constexpr Bits<PortInfo> link_down_default{&PortInfo::state_info2, 0, 4};
constexpr Bits<PortInfo> m_key_protection{&PortInfo::mkey_lmc, 6, 2};
constexpr Bits<PortInfo> lmc{&PortInfo::mkey_lmc, 0, 3};
constexpr Bits<PortInfo> speed_active{&PortInfo::link_speed, 4, 4};
constexpr Bits<PortInfo> speed_enabled{&PortInfo::link_speed, 0, 4};
constexpr Bits<PortInfo> neighbor_mtu{&PortInfo::mtu_smsl, 4, 4};
constexpr Bits<PortInfo> sm_sl{&PortInfo::mtu_smsl, 0, 4};
constexpr Bits<PortInfo> vl_cap{&PortInfo::vl_cap, 4, 4};
constexpr Bits<PortInfo> init_type{&PortInfo::vl_cap, 0, 4};
constexpr Bits<PortInfo> init_type_reply{&PortInfo::mtu_cap, 4, 4};
constexpr Bits<PortInfo> mtu_cap{&PortInfo::mtu_cap, 0, 4};
constexpr Bits<PortInfo> vl_stall_count{&PortInfo::vl_stall_life, 5, 3};
constexpr Bits<PortInfo> hoq_life{&PortInfo::vl_stall_life, 0, 5};
constexpr Bits<PortInfo> operational_vls{&PortInfo::vl_enforce, 4, 4};
constexpr Bits<PortInfo> partition_enforcement_inbound{&PortInfo::vl_enforce, 3, 1};
constexpr Bits<PortInfo> partition_enforcement_outbound{&PortInfo::vl_enforce, 2, 1};
constexpr Bits<PortInfo> filter_raw_inbound{&PortInfo::vl_enforce, 1, 1};
constexpr Bits<PortInfo> filter_raw_outbound{&PortInfo::vl_enforce, 0, 1};
constexpr Bits<PortInfo> client_reregister{&PortInfo::subnet_timeout, 7, 1};
constexpr Bits<PortInfo> mcast_pkey_trap_suppression{&PortInfo::subnet_timeout, 5, 2};
constexpr Bits<PortInfo> subnet_timeout{&PortInfo::subnet_timeout, 0, 5};
constexpr Bits<PortInfo> resp_time{&PortInfo::resp_time_value, 0, 5};
constexpr Bits<PortInfo> local_phy_errors{&PortInfo::error_threshold, 4, 4};
constexpr Bits<PortInfo> overrun_errors{&PortInfo::error_threshold, 0, 4};
constexpr Bits<PortInfo> speed_ext_active{&PortInfo::link_speed_ext, 4, 4};
constexpr Bits<PortInfo> speed_ext_supported{&PortInfo::link_speed_ext, 0, 4};
constexpr Bits<PortInfo> speed_ext_enabled{&PortInfo::link_speed_ext_enabled, 0, 5};
constexpr Bits<PortInfo> speed_ext2_active{&PortInfo::link_speed_ext2, 5, 2};
constexpr Bits<PortInfo> speed_ext2_supported{&PortInfo::link_speed_ext2, 3, 2};
constexpr Bits<PortInfo> speed_ext2_enabled{&PortInfo::link_speed_ext2, 0, 3};

/// In a Set's modifier: the sender knows the extended speed fields, so they count.
constexpr std::uint32_t sets_extended_speeds = 0x80000000;
/// `speed_ext_enabled` for no extended speed at all, since 0 means no change.
constexpr unsigned no_extended_speeds = 30;
}  // namespace port_info

inline PortState state_of(const PortInfo& info) { return static_cast<PortState>(port_info::state.get(info)); }
inline PhysState phys_state_of(const PortInfo& info) { return static_cast<PhysState>(port_info::phys_state.get(info)); }
inline void set_state(PortInfo& info, PortState state) { port_info::state.set(info, static_cast<unsigned>(state)); }
inline void set_phys_state(PortInfo& info, PhysState state) {
  port_info::phys_state.set(info, static_cast<unsigned>(state));
}

/// Whether SMPs can cross this port's cable.
inline bool has_link(const PortInfo& info) {
  // A link that is recovering from errors keeps its state; so, on ibsim, does one that is disabled.
  const PhysState phys_state = phys_state_of(info);
  return phys_state == PhysState::link_up || (phys_state > PhysState::disabled && state_of(info) > PortState::down);
}

/// What to write back so that nothing changes: fields that would act when written are zero.
PortInfo without_changes(PortInfo info);
SwitchInfo without_changes(SwitchInfo info);

namespace capability {
constexpr std::uint32_t is_sm = 0x0002;
constexpr std::uint32_t sl_mapping = 0x0040;
constexpr std::uint32_t has_led = 0x0200;
constexpr std::uint32_t sm_disabled = 0x0400;  ///< on a local port: it has no SMI
constexpr std::uint32_t system_guid = 0x0800;
constexpr std::uint32_t extended_speeds = 0x4000;
constexpr std::uint32_t has_mask2 = 0x8000;
}  // namespace capability

namespace capability2 {
constexpr std::uint16_t set_description = 0x0001;
constexpr std::uint16_t port_info_extended = 0x0002;
constexpr std::uint16_t width_2x = 0x0010;
constexpr std::uint16_t hdr = 0x0020;
constexpr std::uint16_t ndr = 0x0400;
constexpr std::uint16_t extended_speeds2 = 0x0800;
}  // namespace capability2

namespace sm_info {
constexpr Bits<SmInfo> priority{&SmInfo::pri_state, 4, 4};
constexpr Bits<SmInfo> state{&SmInfo::pri_state, 0, 4};
}  // namespace sm_info

namespace led_info {
constexpr Bits<LedInfo> on{&LedInfo::led_mask, 7, 1};
}  // namespace led_info

constexpr unsigned service_levels = 16;
constexpr unsigned highest_vl = 15;
constexpr BitSpan vl_of_sl(unsigned sl) { return {4 * sl, 4}; }

constexpr PortNumber no_route = 0xff;
constexpr unsigned lids_per_lft_block = 64;
constexpr unsigned lids_per_mft_block = 32;
constexpr unsigned ports_per_mft_mask = 16;
constexpr unsigned first_low_vl_arb_block = 1;
constexpr unsigned first_high_vl_arb_block = 3;

constexpr std::uint32_t pkey_modifier(unsigned port, unsigned block) { return port << 16U | block; }
constexpr std::uint32_t sl2vl_modifier(unsigned in_port, unsigned out_port) { return in_port << 8U | out_port; }
constexpr std::uint32_t vl_arb_modifier(unsigned port, unsigned block) { return block << 16U | port; }
/// `position` picks which 16 ports the masks cover.
constexpr std::uint32_t mft_modifier(unsigned block, unsigned position) { return position << 28U | block; }

bool has_smp_layout(std::uint16_t id);
/// "PortInfo", or the number of an attribute that has no layout here.
std::string smp_attribute_name(std::uint16_t id);

}  // namespace ibsh::wire
