#pragma once

#include "mgmt/registers.h"

namespace ibsh::collect {

/// In degrees Celsius.
struct Temperature {
  unsigned index = 0;
  std::string name;  ///< printable; it may be empty
  double celsius = 0;
  std::optional<double> highest;
  std::optional<double> limit;  ///< the device's own warning threshold, if it has set one

  bool is_hot() const { return limit && celsius >= *limit; }
};

/// One tachometer. A fan unit often has two.
struct Fan {
  unsigned index = 0;
  unsigned rpm = 0;

  unsigned least_rpm = 0;  ///< the device's own limit, if it has set one

  bool is_stopped() const { return rpm == 0; }
  bool is_slow() const { return is_stopped() || rpm < least_rpm; }
};

struct Supply {
  enum class State { ok, absent, no_power, fan_failed, unknown };

  unsigned index = 0;
  State state = State::unknown;
  std::optional<unsigned> watts;
  std::string part;  ///< printable, like the serial number
  std::string serial;

  bool has_failed() const { return state == State::no_power || state == State::fan_failed; }
};

std::string_view to_string(Supply::State state);

/// A list is empty if the device has nothing of its kind to show. On a managed switch, fans and supplies may belong to
/// the switch's own computer.
struct Sensors {
  std::vector<Temperature> temperatures;
  std::vector<Fan> fans;
  std::vector<Supply> supplies;
  std::vector<Error> gaps;  ///< what it may have, but could not be read: "fan 3: no reply to MFSM"

  bool is_empty() const { return temperatures.empty() && fans.empty() && supplies.empty(); }
};

/// What the device refuses or leaves unanswered becomes a gap, and silence ends the reading.
engine::Task<Sensors> read_sensors(mgmt::RegisterClient registers);

}  // namespace ibsh::collect
