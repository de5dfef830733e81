#pragma once

#include "mgmt/registers.h"
#include "wire/module_image.h"

namespace ibsh::collect {

/// What a cable's end or a transceiver says of itself. Its texts are printable.
struct Module {
  enum class Standard { sff8636, cmis };
  enum class Medium { passive_copper, active_copper, optical };
  /// One for each of the module's lanes, in dBm; none where it does not measure. Darkness reads as `least_dbm`.
  using Light = std::vector<std::optional<double>>;
  static constexpr double least_dbm = -40;

  Standard standard = Standard::sff8636;
  Medium medium = Medium::optical;
  std::string vendor;
  std::string part;
  std::string revision;
  std::string serial;
  bool has_good_checksum = true;
  std::optional<double> metres;  ///< a transceiver does not know the length of its fibre
  std::optional<double> celsius;
  Light rx_dbm;
  Light tx_dbm;
  // The module's own warning thresholds.
  std::optional<double> celsius_limit;
  std::optional<double> rx_dbm_limit;
  std::optional<double> tx_dbm_limit;
  bool reports_fault = false;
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

}  // namespace ibsh::collect
