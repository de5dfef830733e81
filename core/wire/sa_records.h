#pragma once

// The records of subnet administration, byte for byte. SWIG reads this file too, so members have ibis's names and
// order, and what ibis lacks is called `pad`. An SMP attribute at a record's end keeps its own padding: sa.h knows
// each record's true size.

#include "wire/smp_attributes.h"

namespace ibsh::wire {

struct NodeRecord {
  static constexpr std::uint16_t id = 0x0011;
  Be16 lid;
  Be16 pad;
  NodeInfo node_info;
  DescriptionText node_desc;
};

struct PortInfoRecord {
  static constexpr std::uint16_t id = 0x0012;
  Be16 lid;
  std::uint8_t port_num;
  std::uint8_t pad;
  PortInfo port_info;
};

struct SlToVlRecord {
  static constexpr std::uint16_t id = 0x0013;
  Be16 lid;
  std::uint8_t in_port_num;
  std::uint8_t out_port_num;
  Be32 resv;
  SlToVlTable slvl_tbl;
};

struct SwitchInfoRecord {
  static constexpr std::uint16_t id = 0x0014;
  Be16 lid;
  Be16 pad;
  SwitchInfo switch_info;
};

struct LftRecord {
  static constexpr std::uint16_t id = 0x0015;
  Be16 lid;
  Be16 block_num;
  Be32 pad;
  LftBlock lft;
};

struct MftRecord {
  static constexpr std::uint16_t id = 0x0017;
  Be16 lid;
  Be16 position_block_num;
  Be32 pad;
  MftBlock mft;
};

struct SmInfoRecord {
  static constexpr std::uint16_t id = 0x0018;
  Be16 lid;
  Be16 pad;
  SmInfo sm_info;
};

struct LinkRecord {
  static constexpr std::uint16_t id = 0x0020;
  Be16 from_lid;
  std::uint8_t from_port_num;
  std::uint8_t to_port_num;
  Be16 to_lid;
};

struct GuidRecord {
  static constexpr std::uint16_t id = 0x0030;
  Be16 lid;
  std::uint8_t block_num;
  std::uint8_t resv;
  Be32 reserved;
  GuidBlock guid_info;
};

struct ServiceRecord {
  static constexpr std::uint16_t id = 0x0031;
  Be64 service_id;
  WireGid service_gid;
  Be16 service_pkey;
  Be16 resv;
  Be32 service_lease;
  Bytes<16> service_key;
  DescriptionText service_name;
  Bytes<16> service_data8;
  std::array<Be16, 8> service_data16;
  std::array<Be32, 4> service_data32;
  std::array<Be64, 2> service_data64;
};

struct PKeyRecord {
  static constexpr std::uint16_t id = 0x0033;
  Be16 lid;
  Be16 block_num;
  std::uint8_t port_num;
  std::uint8_t reserved1;
  Be16 reserved2;
  PKeyBlock pkey_tbl;
};

struct PathRecord {
  static constexpr std::uint16_t id = 0x0035;
  Be64 service_id;
  WireGid dgid;
  WireGid sgid;
  Be16 dlid;
  Be16 slid;
  Be32 hop_flow_raw;
  std::uint8_t tclass;
  std::uint8_t num_path;
  Be16 pkey;
  Be16 qos_class_sl;
  std::uint8_t mtu;
  std::uint8_t rate;
  std::uint8_t pkt_life;
  std::uint8_t preference;
};

struct VlArbRecord {
  static constexpr std::uint16_t id = 0x0036;
  Be16 lid;
  std::uint8_t port_num;
  std::uint8_t block_num;
  Be32 reserved;
  VlArbBlock vl_arb_tbl;
};

struct MemberRecord {
  static constexpr std::uint16_t id = 0x0038;
  WireGid mgid;
  WireGid port_gid;
  Be32 qkey;
  Be16 mlid;
  std::uint8_t mtu;
  std::uint8_t tclass;
  Be16 pkey;
  std::uint8_t rate;
  std::uint8_t pkt_life;
  Be32 sl_flow_hop;
  std::uint8_t scope_state;
  std::uint8_t proxy_flags;
};

struct GenericSubscription {
  Be16 trap_num;
  Be32 qpn_resp_time_val;
  std::uint8_t reserved2;
  std::uint8_t node_type_msb;
  Be16 node_type_lsb;
};

struct VendorSubscription {
  Be16 dev_id;
  Be32 qpn_resp_time_val;
  std::uint8_t reserved2;
  std::uint8_t vendor_id_msb;
  Be16 vendor_id_lsb;
};

union Subscription {
  GenericSubscription generic;
  VendorSubscription vend;
};

/// Asks for notices of events, or for no more of them.
struct InformInfo {
  static constexpr std::uint16_t id = 0x0003;
  WireGid gid;
  Be16 lid_range_begin;
  Be16 lid_range_end;
  Be16 reserved1;
  std::uint8_t is_generic;
  std::uint8_t subscribe;
  Be16 trap_type;
  Subscription g_or_v;
};

struct InformRecord {
  static constexpr std::uint16_t id = 0x00f3;
  WireGid subscriber_gid;
  Be16 subscriber_enum;
  Bytes<6> pad;
  InformInfo inform_info;
};

}  // namespace ibsh::wire
