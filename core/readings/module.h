#pragma once

#include "model/samples.h"
#include "wire/module_image.h"

namespace ibsh::readings {

/// What is plugged into a port, as the cable's end or the transceiver says of itself. Its texts are printable.
struct Module {
  static constexpr model::Topic topic{"module"};
  enum class Standard : std::uint8_t { sff8636, cmis };
  enum class Medium : std::uint8_t { passive_copper, active_copper, optical };
  /// One for each of the port's lanes, in dBm; none where it does not measure. Darkness reads as `least_dbm`.
  using Light = std::vector<std::optional<double>>;
  static constexpr double least_dbm = -40;

  std::optional<unsigned> cage;  ///< from 0; none if the port has no lanes to a cage
  /// None if the cage is empty, and then the rest is unknown too.
  std::optional<Standard> standard;
  std::optional<Medium> medium;
  std::optional<std::string> vendor;
  std::optional<std::string> part;
  std::optional<std::string> revision;
  std::optional<std::string> serial;
  std::optional<bool> has_good_checksum;
  std::optional<double> metres;  ///< a transceiver does not know the length of its fibre
  std::optional<double> celsius;
  Light rx_dbm;
  Light tx_dbm;
  // The module's own warning thresholds.
  std::optional<double> celsius_limit;
  std::optional<double> rx_dbm_limit;
  std::optional<double> tx_dbm_limit;
  std::optional<bool> reports_fault;

  bool is_plugged() const { return standard.has_value(); }
};

std::string_view to_string(Module::Standard standard);
std::string_view to_string(Module::Medium medium);

/// What is still to be read, once the ranges of the earlier steps are in `image`; step 0 is the first.
/// No range touches the latched alarm flags, which reading would clear. Fails on an unknown kind of module.
std::vector<wire::ModuleRange> module_ranges(wire::ModuleImage& image, unsigned step);
constexpr unsigned module_steps = 4;

Module decode_module(wire::ModuleImage& image);

/// What is wrong with it by its own word and thresholds; empty if nothing is.
std::string_view fault_of(const Module& plugged);
/// That, or else `ok`, `empty` or `no_cage`.
std::string_view state_of(const Module& found);

}  // namespace ibsh::readings
