#pragma once

#include <array>
#include <cstdint>
#include <map>

#include "base/ids.h"

namespace ibsh::sim {

/// What a device's sensors read. An adapter has only the first temperature.
struct Environment {
  static constexpr double temperature_limit = 105;

  std::array<double, 2> celsius{52, 31.5};  ///< the chip and the air
  std::array<double, 2> celsius_limit{temperature_limit, temperature_limit};
  std::array<std::uint16_t, 4> fan_rpm{6400, 5500, 6400, 5500};
  std::array<bool, 2> is_supply_good{true, true};
  std::map<PortNumber, double> received_dbm;  ///< for the ports whose light level is not the usual one
};

}  // namespace ibsh::sim
