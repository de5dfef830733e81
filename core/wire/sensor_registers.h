#pragma once

// The access registers of temperature sensors, fans and power supplies.

#include "wire/layout.h"

namespace ibsh::wire {

struct Mtcap {
  static constexpr std::uint16_t id = 0x9009;
  static constexpr std::string_view name = "MTCAP";
  Be24 reserved0;
  std::uint8_t sensor_count;  ///< seven bits; the sensors of modules are not counted
  Be32 reserved1;
  Be64 sensor_map;
};
static_assert(is_layout<Mtcap, 0x10>);

/// Temperatures are signed, in eighths of a degree Celsius.
struct Mtmp {
  static constexpr std::uint16_t id = 0x900a;
  static constexpr std::string_view name = "MTMP";
  static constexpr std::uint16_t tracks_highest = 0x8000;
  static constexpr double steps_per_degree = 8;
  Be16 slot;
  Be16 sensor;
  Be16 reserved0;
  Be16 temperature;
  Be16 flags;
  Be16 highest;
  Be16 events;
  Be16 high_threshold;
  Be16 reserved1;
  Be16 low_threshold;  ///< where the alarm of the high threshold ends; it is no limit for cold
  Be32 reserved2;
  Bytes<8> sensor_name;
};
static_assert(is_layout<Mtmp, 0x20>);

struct Mfcr {
  static constexpr std::uint16_t id = 0x9001;
  static constexpr std::string_view name = "MFCR";
  Be32 pwm_frequency;
  Be16 active_tachometers;
  Be16 active_pwms;
};
static_assert(is_layout<Mfcr, 8>);

struct Mfsl {
  static constexpr std::uint16_t id = 0x9004;
  static constexpr std::string_view name = "MFSL";
  std::uint8_t tachometer;
  Bytes<5> reserved0;
  Be16 least_rpm;
  Bytes<4> reserved1;
};

struct Mfsm {
  static constexpr std::uint16_t id = 0x9003;
  static constexpr std::string_view name = "MFSM";
  std::uint8_t tachometer;
  Bytes<5> reserved;
  Be16 rpm;
};
static_assert(is_layout<Mfsm, 8>);

/// Its maker does not document it: this is what others have made out on real switches.
struct SupplyStatus {
  static constexpr unsigned present = 5;
  static constexpr unsigned output_good = 1;
  static constexpr unsigned fan_good = 2;
  static constexpr unsigned fan_also_good = 3;  ///< as some healthy supplies say
  Be32 state;
  Be32 fan_state;
  Be32 power;
  Be32 reserved0;
  Bytes<24> serial;
  Bytes<8> reserved1;
  Bytes<20> part;
  Bytes<12> reserved2;
};

namespace supply_status {
constexpr Bits<SupplyStatus, Be32> presence{&SupplyStatus::state, 28, 4};
constexpr Bits<SupplyStatus, Be32> output{&SupplyStatus::state, 4, 4};
constexpr Bits<SupplyStatus, Be32> fan{&SupplyStatus::fan_state, 0, 4};
constexpr Bits<SupplyStatus, Be32> watts{&SupplyStatus::power, 0, 31};
}  // namespace supply_status

struct Msps {
  static constexpr std::uint16_t id = 0x900d;
  static constexpr std::string_view name = "MSPS";
  std::array<SupplyStatus, 2> supplies;
};
static_assert(is_layout<Msps, 0xa0>);

}  // namespace ibsh::wire
