#pragma once

// The congestion control attributes, byte for byte. SWIG reads this file too, so members have ibis's names and
// order; congestion_fields.h takes the packed ones apart.

#include "wire/layout.h"

namespace ibsh::wire {

struct CongestionInfo {
  static constexpr std::uint16_t id = 0x0011;
  std::uint8_t cong_info;
  std::uint8_t resv;
  std::uint8_t ctrl_table_cap;
};

struct CongestionKeyInfo {
  static constexpr std::uint16_t id = 0x0012;
  Key cc_key;
  Be16 protect_bit;
  Be16 lease_period;
  Be16 violations;
};

struct SwitchLogEvent {
  Be16 slid;
  Be16 dlid;
  Be32 sl;
  Be32 time_stamp;
};

struct SwitchCongestionLog {
  static constexpr std::uint16_t id = 0x0013;
  std::uint8_t log_type;
  std::uint8_t cong_flags;
  Be16 event_counter;
  Be32 time_stamp;
  Bytes<32> port_map;
  std::array<SwitchLogEvent, 15> entry_list;
};

struct CaLogEvent {
  Be32 local_qp_resv0;
  Be32 remote_qp_sl_service_type;
  Be16 remote_lid;
  Be16 resv1;
  Be32 time_stamp;
};

struct CaCongestionLog {
  static constexpr std::uint16_t id = 0x0013;
  std::uint8_t log_type;
  std::uint8_t cong_flags;
  Be16 event_counter;
  Be16 event_map;
  Be16 resv;
  Be32 time_stamp;
  std::array<CaLogEvent, 13> log_event;
};

struct SwitchCongestionSetting {
  static constexpr std::uint16_t id = 0x0014;
  Be32 control_map;
  Bytes<32> victim_mask;
  Bytes<32> credit_mask;
  std::uint8_t threshold_resv;
  std::uint8_t packet_size;
  Be16 cs_threshold_resv;
  Be16 cs_return_delay;
  Be16 marking_rate;
};

struct PortCongestionEntry {
  std::uint8_t valid_ctrl_type_res_threshold;
  std::uint8_t packet_size;
  Be16 cong_param;
};

struct PortCongestionBlock {
  static constexpr std::uint16_t id = 0x0015;
  std::array<PortCongestionEntry, 32> block;
};

struct CaCongestionEntry {
  Be16 ccti_timer;
  std::uint8_t ccti_increase;
  std::uint8_t trigger_threshold;
  std::uint8_t ccti_min;
  std::uint8_t resv0;
  Be16 resv1;
};

struct CaCongestionSetting {
  static constexpr std::uint16_t id = 0x0016;
  Be16 port_control;
  Be16 control_map;
  std::array<CaCongestionEntry, 16> entry_list;
};

struct ControlTableEntry {
  Be16 shift_multiplier;
};

struct ControlTableBlock {
  static constexpr std::uint16_t id = 0x0017;
  Be16 ccti_limit;
  Be16 resv;
  std::array<ControlTableEntry, 64> entry_list;
};

struct CongestionTimeStamp {
  static constexpr std::uint16_t id = 0x0018;
  Be32 value;
};

/// The class's one trap: a request had a bad CC_Key.
struct CongestionNotice {
  static constexpr std::uint16_t id = 0x0002;
  std::uint8_t generic_type;
  std::uint8_t prod_type_msb;
  Be16 prod_type_lsb;
  Be16 trap_num;
  Be16 issuer_lid;
  Be16 toggle_count;
  Be16 source_lid;
  std::uint8_t method;
  std::uint8_t resv0;
  Be16 attr_id;
  Be16 resv1;
  Be32 attr_mod;
  Be32 qp;
  Key cc_key;
  WireGid source_gid;
  Bytes<14> padding;
  WireGid issuer_gid;
};

#ifndef SWIG
static_assert(is_layout<SwitchCongestionLog, 220> && is_layout<CaCongestionLog, 220>);
static_assert(is_layout<SwitchCongestionSetting, 76> && is_layout<PortCongestionBlock, 128>);
static_assert(is_layout<CaCongestionSetting, 132> && is_layout<ControlTableBlock, 132>);
static_assert(is_layout<CongestionKeyInfo, 14> && is_layout<CongestionNotice, 80>);
#endif

}  // namespace ibsh::wire
