#pragma once

#include "wire/layout.h"

namespace ibsh::wire {

/// NVIDIA's SMP attribute. Only what ibsh uses is named: how the tables behind it are addressed is not public.
struct ArInfo {
  static constexpr std::uint16_t id = 0xff20;
  static constexpr std::string_view name = "ARInfo";
  std::uint8_t modes;
  Bytes<2> reserved0;
  std::uint8_t enables;
  Be32 groups;
  Be16 service_levels;
  Bytes<54> reserved1;
};
static_assert(is_layout<ArInfo, 64>);

namespace ar_info {
constexpr Bits<ArInfo> by_sl{&ArInfo::modes, 4, 1};
constexpr Bits<ArInfo> enabled{&ArInfo::enables, 0, 1};
}  // namespace ar_info

}  // namespace ibsh::wire
