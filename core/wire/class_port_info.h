#pragma once

// SWIG reads this file too.

#include "wire/layout.h"

namespace ibsh::wire {

/// What a general services agent can do, or where its requests should go instead.
struct ClassPortInfo {
  static constexpr std::uint16_t id = 0x0001;
  std::uint8_t base_version;
  std::uint8_t class_version;
  Be16 capability_mask;
  Be32 capability_mask2_resp_time;
  WireGid redirect_gid;
  Be32 redirect_tc_sl_fl;
  Be16 redirect_lid;
  Be16 redirect_p_key;
  Be32 redirect_qp_word;
  Be32 redirect_q_key;
  WireGid trap_gid;
  Be32 trap_tc_sl_fl;
  Be16 trap_lid;
  Be16 trap_p_key;
  Be32 trap_hop_qp;
  Be32 trap_q_key;
};

#ifndef SWIG
static_assert(is_layout<ClassPortInfo, 72>);

namespace class_port_info {
constexpr Bits<ClassPortInfo, Be32> capability_mask2{&ClassPortInfo::capability_mask2_resp_time, 5, 27};
constexpr Bits<ClassPortInfo, Be32> resp_time{&ClassPortInfo::capability_mask2_resp_time, 0, 5};
constexpr Bits<ClassPortInfo, Be32> redirect_sl{&ClassPortInfo::redirect_tc_sl_fl, 20, 4};
constexpr Bits<ClassPortInfo, Be32> redirect_qp{&ClassPortInfo::redirect_qp_word, 0, 24};
}  // namespace class_port_info
#endif

}  // namespace ibsh::wire
