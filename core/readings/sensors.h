#pragma once

#include "model/samples.h"

namespace ibsh::readings {

struct Temperature {
  static constexpr model::Topic topic{"temperature"};
  unsigned index = 0;
  std::string sensor;  ///< printable; it may be empty
  double celsius = 0;
  std::optional<double> highest;
  std::optional<double> limit;  ///< the device's own warning threshold, if it has set one

  bool is_hot() const { return limit && celsius >= *limit; }
};

/// One tachometer. A fan unit often has two.
struct Fan {
  static constexpr model::Topic topic{"fan"};
  unsigned index = 0;
  unsigned rpm = 0;
  std::optional<unsigned> least_rpm;  ///< the device's own limit, if it has set one

  bool is_slow() const { return rpm == 0 || rpm < least_rpm.value_or(0); }
};

struct Supply {
  static constexpr model::Topic topic{"supply"};
  enum class State : std::uint8_t { ok, absent, no_power, fan_failed, unknown };

  unsigned index = 0;
  State state = State::unknown;
  std::optional<unsigned> watts;
  std::string part;  ///< printable, like the serial number
  std::string serial;

  bool needs_attention() const { return state != State::ok && state != State::absent; }
};

std::string_view state_of(const Temperature& sensor);
std::string_view state_of(const Fan& fan);
std::string_view to_string(Supply::State state);

/// The highest of a node's temperatures.
std::optional<double> hottest(const model::Fabric& fabric, model::NodeId id);

}  // namespace ibsh::readings
