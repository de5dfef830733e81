#pragma once

#include "model/samples.h"
#include "wire/module_image.h"
#include "wire/phy_registers.h"

namespace ibsh::readings {

/// The least and the most at which a module raises no alarm. It is small, since every port has five.
class AlarmLimits {
 public:
  AlarmLimits() = default;
  /// Unknown unless `low` is below `high`.
  AlarmLimits(double low, double high);

  bool is_known() const { return low_ < high_; }
  double low() const { return low_ / steps; }
  double high() const { return high_ / steps; }

 private:
  static constexpr double steps = 1000;
  std::int32_t low_ = 0;
  std::int32_t high_ = 0;
};

/// What is plugged into a port, as the cable's end or the transceiver says of itself. Its texts are printable.
struct Module {
  static constexpr model::Topic topic{"module"};
  enum class Standard : std::uint8_t { sff8636, cmis };
  enum class Form : std::uint8_t { qsfp_plus, qsfp28, qsfp_cmis, qsfp_dd, osfp };
  enum class Medium : std::uint8_t { passive_copper, active_copper, optical };
  /// What a module remembers until it is read. The alarms are those of the port's own lanes.
  enum class Flag : std::uint8_t { firmware_fault, tx_fault, temperature, voltage, tx_power, bias, rx_power };
  /// One for each of the port's lanes; none where it does not measure. Darkness reads as `least_dbm`.
  using Lanes = std::vector<std::optional<double>>;
  static constexpr double least_dbm = -40;

  std::optional<unsigned> cage;  ///< from 0; none if the port has no lanes to a cage, or it was not asked
  bool is_empty = false;         ///< the device says so, of a cage whose number was not asked
  /// None if the cage is empty, and then the rest is unknown too.
  std::optional<Standard> standard;
  std::optional<Form> form;
  std::optional<Medium> medium;
  std::optional<bool> has_good_checksum;
  std::optional<bool> reports_fault;
  std::optional<std::string> vendor;
  std::optional<std::string> part;
  std::optional<std::string> revision;
  std::optional<std::string> serial;
  std::optional<double> metres;  ///< a transceiver does not know the length of its fibre
  std::optional<double> celsius;
  std::optional<double> volts;
  Lanes rx_dbm;
  Lanes tx_dbm;
  Lanes bias_ma;
  // The module's own warning thresholds, which only its memory has.
  std::optional<double> celsius_limit;
  std::optional<double> rx_dbm_limit;
  std::optional<double> tx_dbm_limit;
  AlarmLimits celsius_alarms;
  AlarmLimits volts_alarms;
  AlarmLimits rx_alarms;
  AlarmLimits tx_alarms;
  AlarmLimits bias_alarms;
  std::vector<Flag> flags;

  bool is_plugged() const { return standard.has_value(); }
  /// Whether its fibres end in a connector, which can be cleaned.
  bool is_transceiver() const { return medium == Medium::optical && !metres; }
};

std::string_view to_string(Module::Standard standard);
std::string_view to_string(Module::Medium medium);
std::string_view to_string(Module::Form form);
std::string_view to_string(Module::Flag flag);

/// What is still to be read, once the ranges of the earlier steps are in `image`; step 0 is the first.
/// No range touches the latched alarm flags, which reading would clear. Fails on an unknown kind of module.
std::vector<wire::ModuleRange> module_ranges(wire::ModuleImage& image, unsigned step);
constexpr unsigned module_steps = 4;

// These give all the module's lanes.
Module decode_module(wire::ModuleImage& image);
/// None if the page does not tell enough, so that the memory has to be read.
std::optional<Module> decode_module(const wire::ModulePage& page);

/// The flags that are set for the whole module, or for the lanes in these masks.
std::vector<Module::Flag> decode_flags(const wire::ModuleFlagsPage& page, unsigned rx_lanes, unsigned tx_lanes);

/// Something that is wrong with a module, by its own word and thresholds.
struct ModuleFault {
  enum class Kind : std::uint8_t {
    bad_checksum,
    fault,
    hot,
    cold,
    voltage,
    low_output,
    high_output,
    bias,
    low_light,
    high_light,
    flagged,
  };

  Kind kind;
  std::string words;  ///< "receives no light on lane 2"
  bool is_alarm = false;
  std::vector<std::size_t> lanes;  ///< of the port
};

/// Causes come before their effects.
std::vector<ModuleFault> faults_of(const Module& plugged);
/// The name of the first; empty if nothing is wrong.
std::string_view fault_of(const Module& plugged);
/// That, or else `ok`, `empty` or `no_cage`.
std::string_view state_of(const Module& found);

/// Whether it measures light, and no lane has any.
bool is_dark(const Module& plugged);
/// Whether it has a fault, or is so near an alarm limit that it may be past the warning before it.
bool is_near_a_limit(const Module& plugged);

}  // namespace ibsh::readings
