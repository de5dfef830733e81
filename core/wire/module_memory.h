#pragma once

// Where a cable module keeps what. Each page has 256 addresses, of which the lower 128 are common to all pages.

#include <algorithm>
#include <cstdint>

namespace ibsh::wire {

struct ModuleRange {
  std::uint8_t page = 0;
  std::uint8_t offset = 0;
  std::uint8_t size = 1;
};

/// One range for several of one page, and for what lies between them.
constexpr ModuleRange spanning(std::initializer_list<ModuleRange> ranges) {
  const ModuleRange first = std::ranges::min(ranges, {}, &ModuleRange::offset);
  const ModuleRange last = std::ranges::max(ranges, {}, &ModuleRange::offset);
  return {first.page, first.offset, static_cast<std::uint8_t>(last.offset + last.size - first.offset)};
}

struct ModuleFlag {
  ModuleRange byte;
  std::uint8_t mask = 0;
};

/// Temperatures are signed, in 1/256 of a degree Celsius; light is in tenths of a microwatt, two bytes to a lane.
struct ModuleMap {
  static constexpr ModuleRange head{0, 0, 3};  ///< the identifier comes first
  static constexpr ModuleRange identity{0, 128, 96};
  static constexpr double steps_per_degree = 256;
  static constexpr double steps_per_milliwatt = 10'000;
  static constexpr double steps_per_volt = 10'000;
  static constexpr double steps_per_milliampere = 500;
  // The words of each set of limits.
  static constexpr unsigned high_alarm = 0;
  static constexpr unsigned low_alarm = 1;
  static constexpr unsigned high_warning = 2;
  static constexpr unsigned low_warning = 3;
  // Codes of `technology`.
  static constexpr unsigned first_copper = 0xa;
  static constexpr unsigned first_active_copper = 0xc;
  static constexpr unsigned last_copper = 0xf;

  ModuleFlag is_flat;  ///< it has only page 0
  ModuleRange vendor;
  ModuleRange part;
  ModuleRange revision;
  ModuleRange serial;
  ModuleRange length;
  ModuleRange technology;
  ModuleRange checked;  ///< the byte after these is their sum
  ModuleRange temperature;
  ModuleRange voltage;
  ModuleRange rx_power;
  ModuleRange tx_power;
  ModuleRange bias;
  ModuleFlag measures_tx;
  ModuleRange temperature_limits;
  ModuleRange voltage_limits;
  ModuleRange rx_limits;
  ModuleRange tx_limits;
  ModuleRange bias_limits;
};

namespace sff8636 {
constexpr std::uint8_t qsfp_plus = 0x0d;
constexpr std::uint8_t qsfp28 = 0x11;
constexpr bool describes(std::uint8_t identifier) {
  return identifier == 0x0c || identifier == qsfp_plus || identifier == qsfp28;
}
constexpr ModuleFlag is_not_ready{{0, 2}, 0x01};
constexpr ModuleRange connector{0, 130};
constexpr std::uint8_t no_connector = 0x23;
constexpr ModuleMap map{.is_flat = {{0, 2}, 0x04},
                        .vendor = {0, 148, 16},
                        .part = {0, 168, 16},
                        .revision = {0, 184, 2},
                        .serial = {0, 196, 16},
                        .length = {0, 146},
                        .technology = {0, 147},  // in the upper four bits
                        .checked = {0, 128, 63},
                        .temperature = {0, 22, 2},
                        .voltage = {0, 26, 2},
                        .rx_power = {0, 34, 8},
                        .tx_power = {0, 50, 8},
                        .bias = {0, 42, 8},
                        .measures_tx = {{0, 220}, 0x04},
                        .temperature_limits = {3, 128, 8},
                        .voltage_limits = {3, 144, 8},
                        .rx_limits = {3, 176, 8},
                        .tx_limits = {3, 192, 8},
                        .bias_limits = {3, 184, 8}};
}  // namespace sff8636

namespace cmis {
constexpr std::uint8_t qsfp_dd = 0x18;
constexpr std::uint8_t osfp = 0x19;
constexpr std::uint8_t qsfp = 0x1e;
constexpr bool describes(std::uint8_t identifier) {
  return identifier == qsfp_dd || identifier == osfp || identifier == 0x1b || identifier == qsfp;
}
constexpr ModuleFlag measures_rx{{1, 160}, 0x04};
constexpr ModuleFlag measures_bias{{1, 160}, 0x01};
constexpr ModuleFlag bias_scale{{1, 160}, 0x18};
constexpr ModuleFlag state{{0, 3}, 0x0e};  ///< in SFF-8636 this byte is a latched flag
constexpr std::uint8_t fault_state = 0x0a;
constexpr ModuleRange missing_lanes{0, 210};
constexpr ModuleMap map{.is_flat = {{0, 2}, 0x80},
                        .vendor = {0, 129, 16},
                        .part = {0, 148, 16},
                        .revision = {0, 164, 2},
                        .serial = {0, 166, 16},
                        .length = {0, 202},
                        .technology = {0, 212},
                        .checked = {0, 128, 94},
                        .temperature = {0, 14, 2},
                        .voltage = {0, 16, 2},
                        .rx_power = {0x11, 186, 16},
                        .tx_power = {0x11, 154, 16},
                        .bias = {0x11, 170, 16},
                        .measures_tx = {{1, 160}, 0x02},
                        .temperature_limits = {2, 128, 8},
                        .voltage_limits = {2, 136, 8},
                        .rx_limits = {2, 192, 8},
                        .tx_limits = {2, 176, 8},
                        .bias_limits = {2, 184, 8}};
}  // namespace cmis

}  // namespace ibsh::wire
