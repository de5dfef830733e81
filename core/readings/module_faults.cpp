#include <cmath>

#include "base/text.h"
#include "readings/module.h"

namespace ibsh::readings {
namespace {

using FaultKind = ModuleFault::Kind;

template <class Test>
std::vector<std::size_t> lanes_where(const Module::Lanes& values, Test test) {
  std::vector<std::size_t> lanes;
  for (std::size_t lane = 0; lane < values.size(); ++lane) {
    if (values[lane] && test(*values[lane])) lanes.push_back(lane);
  }
  return lanes;
}

/// " on lanes 0, 2"; nothing if that is all of them.
std::string on_which(const std::vector<std::size_t>& lanes, const Module::Lanes& values) {
  if (lanes.size() == values.size()) return "";
  std::vector<std::string> numbers;
  numbers.reserve(lanes.size());
  for (const std::size_t lane : lanes) numbers.push_back(std::to_string(lane));
  return fmt::format(" on lane{} {}", lanes.size() > 1 ? "s" : "", join(numbers, ", "));
}

bool is_outside(double value, AlarmLimits limits, double margin = 0) {
  return limits.is_known() && (value < limits.low() + margin || value > limits.high() - margin);
}

std::string range_text(AlarmLimits limits) { return fmt::format("{:g} to {:g}", limits.low(), limits.high()); }

struct LightPath {
  std::string_view verb;
  FaultKind too_low;
  FaultKind too_high;
};

void judge_light(const Module::Lanes& dbm, std::optional<double> warning, AlarmLimits alarms, const LightPath& path,
                 std::vector<ModuleFault>& out) {
  const double alarm = alarms.is_known() ? alarms.low() : Module::least_dbm;
  const double limit = std::max(warning.value_or(alarm), alarm);
  const auto level_of = [&](std::size_t lane) { return *dbm[lane]; };
  if (auto lanes = lanes_where(dbm, [&](double level) { return level <= limit; }); !lanes.empty()) {
    const double least = level_of(std::ranges::min(lanes, {}, level_of));
    const bool has_none = level_of(std::ranges::max(lanes, {}, level_of)) <= Module::least_dbm;
    const std::string where = on_which(lanes, dbm);
    out.push_back({path.too_low,
                   has_none ? fmt::format("{} no light{}", path.verb, where)
                            : fmt::format("{} {:g} dBm{}, and its limit is {:g}", path.verb, least, where, limit),
                   least <= alarm, std::move(lanes)});
  }
  if (auto lanes = lanes_where(dbm, [&](double level) { return alarms.is_known() && level > alarms.high(); });
      !lanes.empty()) {
    std::string words =
        fmt::format("{} {:g} dBm{}, above its limit of {:g}", path.verb,
                    level_of(std::ranges::max(lanes, {}, level_of)), on_which(lanes, dbm), alarms.high());
    out.push_back({path.too_high, std::move(words), true, std::move(lanes)});
  }
}

void judge_temperature(double celsius, std::optional<double> warning, AlarmLimits alarms,
                       std::vector<ModuleFault>& out) {
  const bool is_alarm = alarms.is_known() && celsius >= alarms.high();
  if (is_alarm || (warning && celsius >= *warning)) {
    out.push_back({FaultKind::hot,
                   fmt::format("is at {:g} C, and its limit is {:g}", celsius, warning.value_or(alarms.high())),
                   is_alarm});
  } else if (is_outside(celsius, alarms)) {
    out.push_back({FaultKind::cold, fmt::format("is at {:g} C, below its limit of {:g}", celsius, alarms.low())});
  }
}

}  // namespace

AlarmLimits::AlarmLimits(double low, double high) {
  const auto stored = [](double value) {
    return static_cast<std::int32_t>(std::lround(std::clamp(value, -1e6, 1e6) * steps));
  };
  if (low < high) std::tie(low_, high_) = std::pair(stored(low), stored(high));
}

std::string_view to_string(Module::Standard standard) {
  return standard == Module::Standard::cmis ? "CMIS" : "SFF-8636";
}

std::string_view to_string(Module::Medium medium) {
  if (medium == Module::Medium::optical) return "optical";
  return medium == Module::Medium::passive_copper ? "passive_copper" : "active_copper";
}

std::string_view to_string(Module::Form form) {
  // QSFP56 has the identifier of QSFP28, and QSFP112 that of any QSFP with CMIS.
  constexpr std::array<std::string_view, 5> names{"QSFP+", "QSFP28/56", "QSFP-CMIS", "QSFP-DD", "OSFP"};
  return names.at(std::min(static_cast<std::size_t>(form), names.size() - 1));
}

std::string_view to_string(Module::Flag flag) {
  constexpr std::array<std::string_view, 7> names{"firmware_fault", "tx_fault",   "temperature_alarm", "voltage_alarm",
                                                  "tx_power_alarm", "bias_alarm", "rx_power_alarm"};
  return names.at(std::min(static_cast<std::size_t>(flag), names.size() - 1));
}

std::vector<ModuleFault> faults_of(const Module& plugged) {
  std::vector<ModuleFault> faults;
  if (!plugged.has_good_checksum.value_or(true))
    faults.push_back({FaultKind::bad_checksum, "has a bad checksum on its identity"});
  if (plugged.reports_fault.value_or(false)) faults.push_back({FaultKind::fault, "says that it has failed", true});
  if (plugged.celsius) judge_temperature(*plugged.celsius, plugged.celsius_limit, plugged.celsius_alarms, faults);
  if (plugged.volts && is_outside(*plugged.volts, plugged.volts_alarms)) {
    faults.push_back({FaultKind::voltage,
                      fmt::format("gets {:g} V, outside {}", *plugged.volts, range_text(plugged.volts_alarms)), true});
  }
  judge_light(plugged.tx_dbm, plugged.tx_dbm_limit, plugged.tx_alarms,
              {"sends", FaultKind::low_output, FaultKind::high_output}, faults);
  const auto lanes = lanes_where(plugged.bias_ma, [&](double bias) { return is_outside(bias, plugged.bias_alarms); });
  if (!lanes.empty()) {
    faults.push_back({FaultKind::bias,
                      fmt::format("has a laser bias of {:g} mA{}, outside {}", *plugged.bias_ma[lanes.front()],
                                  on_which(lanes, plugged.bias_ma), range_text(plugged.bias_alarms)),
                      true, lanes});
  }
  judge_light(plugged.rx_dbm, plugged.rx_dbm_limit, plugged.rx_alarms,
              {"receives", FaultKind::low_light, FaultKind::high_light}, faults);
  std::vector<std::string> flags;
  flags.reserve(plugged.flags.size());
  for (const Module::Flag flag : plugged.flags) flags.emplace_back(to_string(flag));
  if (!flags.empty()) faults.push_back({FaultKind::flagged, "has flagged " + join(flags, ", ")});
  return faults;
}

std::string_view fault_of(const Module& plugged) {
  constexpr std::array<std::string_view, 11> names{"bad_checksum", "fault",      "hot",         "cold",
                                                   "voltage",      "low_output", "high_output", "bias",
                                                   "low_light",    "high_light", "flagged"};
  const std::vector<ModuleFault> faults = faults_of(plugged);
  return faults.empty() ? "" : names.at(static_cast<std::size_t>(faults.front().kind));
}

std::string_view state_of(const Module& found) {
  if (!found.is_plugged()) return found.cage || found.is_empty ? "empty" : "no_cage";
  const std::string_view fault = fault_of(found);
  return fault.empty() ? "ok" : fault;
}

bool is_dark(const Module& plugged) {
  const double limit = plugged.rx_alarms.is_known() ? plugged.rx_alarms.low() : Module::least_dbm;
  return std::ranges::any_of(plugged.rx_dbm, &std::optional<double>::has_value) &&
         lanes_where(plugged.rx_dbm, [&](double level) { return level > limit; }).empty();
}

bool is_near_a_limit(const Module& plugged) {
  // Warnings lie about 5 degrees and 3 or 4 dB inside the alarms.
  constexpr double degrees = 10;
  constexpr double decibels = 4.5;
  const auto is_dim = [&](const Module::Lanes& dbm, AlarmLimits alarms) {
    return alarms.is_known() &&
           !lanes_where(dbm, [&](double level) { return level <= alarms.low() + decibels; }).empty();
  };
  return !faults_of(plugged).empty() || is_dim(plugged.rx_dbm, plugged.rx_alarms) ||
         is_dim(plugged.tx_dbm, plugged.tx_alarms) ||
         (plugged.celsius_alarms.is_known() && plugged.celsius >= plugged.celsius_alarms.high() - degrees);
}

}  // namespace ibsh::readings
