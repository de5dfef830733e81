#pragma once

// The subnet management attributes, byte for byte. SWIG reads this file too, so members have ibis's names and
// order; smp_fields.h takes the packed ones apart.

#include "wire/layout.h"

namespace ibsh::wire {

/// Up to 64 bytes, ended by a NUL if fewer. They need not be UTF-8.
struct DescriptionText {
  Bytes<64> bytes;
};

struct NodeDescription {
  static constexpr std::uint16_t id = 0x0010;
  DescriptionText description;
};

/// Without the padding that it has in an SMP, since a NodeRecord has none.
struct NodeInfo {
  static constexpr std::uint16_t id = 0x0011;
  std::uint8_t base_version;
  std::uint8_t class_version;
  std::uint8_t node_type;
  std::uint8_t num_ports;
  Be64 sys_guid;
  Be64 node_guid;
  Be64 port_guid;
  Be16 partition_cap;
  Be16 device_id;
  Be32 revision;
  Be32 port_num_vendor_id;
};

struct SwitchInfo {
  static constexpr std::uint16_t id = 0x0012;
  Be16 lin_cap;
  Be16 rand_cap;
  Be16 mcast_cap;
  Be16 lin_top;
  std::uint8_t def_port;
  std::uint8_t def_mcast_pri_port;
  std::uint8_t def_mcast_not_port;
  std::uint8_t life_state;
  Be16 lids_per_port;
  Be16 enforce_cap;
  std::uint8_t flags;
  std::uint8_t reserved1;
  Be16 mcast_top;
  Bytes<44> reserved2;
};

struct GuidBlock {
  static constexpr std::uint16_t id = 0x0014;
  std::array<Be64, 8> guid;
};

struct PortInfo {
  static constexpr std::uint16_t id = 0x0015;
  Key m_key;
  Be64 subnet_prefix;
  Be16 base_lid;
  Be16 master_sm_base_lid;
  Be32 capability_mask;
  Be16 diag_code;
  Be16 m_key_lease_period;
  std::uint8_t local_port_num;
  std::uint8_t link_width_enabled;
  std::uint8_t link_width_supported;
  std::uint8_t link_width_active;
  std::uint8_t state_info1;
  std::uint8_t state_info2;
  std::uint8_t mkey_lmc;
  std::uint8_t link_speed;
  std::uint8_t mtu_smsl;
  std::uint8_t vl_cap;
  std::uint8_t vl_high_limit;
  std::uint8_t vl_arb_high_cap;
  std::uint8_t vl_arb_low_cap;
  std::uint8_t mtu_cap;
  std::uint8_t vl_stall_life;
  std::uint8_t vl_enforce;
  Be16 m_key_violations;
  Be16 p_key_violations;
  Be16 q_key_violations;
  std::uint8_t guid_cap;
  std::uint8_t subnet_timeout;
  std::uint8_t resp_time_value;
  std::uint8_t error_threshold;
  Be16 max_credit_hint;
  std::uint8_t link_speed_ext2;
  Be24 link_round_trip;
  Be16 capability_mask2;
  std::uint8_t link_speed_ext;
  std::uint8_t link_speed_ext_enabled;
};

struct PKeyBlock {
  static constexpr std::uint16_t id = 0x0016;
  std::array<Be16, 32> pkey_entry;
};

/// Two SLs to a byte, the even one in the high nibble.
struct SlToVlTable {
  static constexpr std::uint16_t id = 0x0017;
  Bytes<8> raw_vl_by_sl;
  Bytes<56> reserved;
};

struct VlArbEntry {
  std::uint8_t vl;
  std::uint8_t weight;
};

struct VlArbBlock {
  static constexpr std::uint16_t id = 0x0018;
  std::array<VlArbEntry, 32> vl_entry;
};

struct LftBlock {
  static constexpr std::uint16_t id = 0x0019;
  Bytes<64> lft;
};

struct MftBlock {
  static constexpr std::uint16_t id = 0x001b;
  std::array<Be16, 32> mft;
};

struct SmInfo {
  static constexpr std::uint16_t id = 0x0020;
  Be64 guid;
  Key sm_key;
  Be32 act_count;
  std::uint8_t pri_state;
  Bytes<43> reserved;
};

struct LedInfo {
  static constexpr std::uint16_t id = 0x0031;
  std::uint8_t led_mask;
  Bytes<63> reserved;
};

struct PortInfoExtended {
  static constexpr std::uint16_t id = 0x0033;
  Be32 capability_mask;
  Be16 fec_mode_active;
  Be16 fdr_fec_supported;
  Be16 fdr_fec_enabled;
  Be16 edr_fec_supported;
  Be16 edr_fec_enabled;
  Be16 hdr_fec_supported;
  Be16 hdr_fec_enabled;
  Be16 ndr_fec_supported;
  Be16 ndr_fec_enabled;
  Bytes<42> reserved;
};

/// Mellanox's attribute, which alone tells FDR10 from QDR.
struct MlnxExtPortInfo {
  static constexpr std::uint16_t id = 0xff90;
  Bytes<3> reserved1;
  std::uint8_t state_change_enable;
  Bytes<3> reserved2;
  std::uint8_t link_speed_supported;
  Bytes<3> reserved3;
  std::uint8_t link_speed_enabled;
  Bytes<3> reserved4;
  std::uint8_t link_speed_active;
  Bytes<48> reserved5;
};

#ifndef SWIG
template <class... Layouts>
constexpr bool are_smp_attributes = (is_layout<Layouts, 64> && ...);
static_assert(is_layout<NodeInfo, 40>);
static_assert(are_smp_attributes<NodeDescription, SwitchInfo, GuidBlock, PortInfo, PKeyBlock, SlToVlTable, VlArbBlock,
                                 LftBlock, MftBlock, SmInfo, LedInfo, PortInfoExtended, MlnxExtPortInfo>);
#endif

}  // namespace ibsh::wire
