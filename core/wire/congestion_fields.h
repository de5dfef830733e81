#pragma once

// The packed fields, codes and modifiers of the congestion control attributes.

#include "wire/congestion.h"
#include "wire/mad.h"

namespace ibsh::wire::congestion {

constexpr std::uint8_t class_version = 2;
constexpr std::uint8_t switch_log = 1;
constexpr std::uint8_t ca_log = 2;
constexpr unsigned ports_per_block = 32;
constexpr unsigned entries_per_block = 64;

/// The log starts earlier than the other attributes.
constexpr std::size_t offset_of(std::uint16_t attribute_id) {
  return attribute_id == SwitchCongestionLog::id ? offsetof(Mad, body) : data_offset(MadClass::congestion);
}

/// Port 0 is the lowest bit of a mask's last byte.
constexpr BitSpan bit_of_port(unsigned port) { return {255 - port, 1}; }

/// ibis takes the second byte for reserved.
constexpr BitSpan capabilities{0, 16};
constexpr Bits<CongestionKeyInfo, Be16> key_protection{&CongestionKeyInfo::protect_bit, 15, 1};

constexpr Bits<SwitchCongestionSetting> threshold{&SwitchCongestionSetting::threshold_resv, 4, 4};
constexpr Bits<SwitchCongestionSetting, Be16> cs_threshold{&SwitchCongestionSetting::cs_threshold_resv, 12, 4};

/// The bytes of a SwitchCongestionSetting that each bit of its control map puts in force.
constexpr std::array<std::pair<std::size_t, std::size_t>, 5> controlled_bytes{{
    {offsetof(SwitchCongestionSetting, victim_mask), 32},
    {offsetof(SwitchCongestionSetting, credit_mask), 32},
    {offsetof(SwitchCongestionSetting, threshold_resv), 2},
    {offsetof(SwitchCongestionSetting, cs_threshold_resv), 4},
    {offsetof(SwitchCongestionSetting, marking_rate), 2},
}};

constexpr Bits<PortCongestionEntry> port_valid{&PortCongestionEntry::valid_ctrl_type_res_threshold, 7, 1};
constexpr Bits<PortCongestionEntry> port_control_type{&PortCongestionEntry::valid_ctrl_type_res_threshold, 6, 1};
constexpr Bits<PortCongestionEntry> port_threshold{&PortCongestionEntry::valid_ctrl_type_res_threshold, 0, 4};

constexpr Bits<ControlTableEntry, Be16> shift{&ControlTableEntry::shift_multiplier, 14, 2};
constexpr Bits<ControlTableEntry, Be16> multiplier{&ControlTableEntry::shift_multiplier, 0, 14};

constexpr Bits<SwitchLogEvent, Be32> event_sl{&SwitchLogEvent::sl, 28, 4};

/// An adapter's event as libibmad reads it. ibis's names for the same bytes disagree.
namespace ca_event {
constexpr BitSpan local_qp{0, 24};
constexpr BitSpan sl{24, 4};
constexpr BitSpan service_type{28, 4};
constexpr BitSpan remote_qp{32, 24};
constexpr BitSpan local_lid{64, 16};
constexpr BitSpan remote_lid{80, 16};
}  // namespace ca_event

}  // namespace ibsh::wire::congestion
