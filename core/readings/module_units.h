#pragma once

// A module's units, which its memory and the firmware's page of it share.

#include <cmath>

#include "readings/module.h"

namespace ibsh::readings {

inline double degrees_in(std::uint16_t word) {
  return std::round(10 * static_cast<std::int16_t>(word) / wire::ModuleMap::steps_per_degree) / 10;
}

inline double volts_in(std::uint16_t word) { return std::round(1000 * word / wire::ModuleMap::steps_per_volt) / 1000; }

/// `scale` is the power of two by which CMIS multiplies the current.
inline double milliamperes_in(std::uint16_t word, unsigned scale) {
  return (unsigned{word} << scale) / wire::ModuleMap::steps_per_milliampere;
}

inline double dbm_in(double milliwatts) {
  // Adding zero keeps a rounded level from printing as -0.
  return milliwatts > 0 ? (std::round(1000 * std::log10(milliwatts)) / 100) + 0.0 : Module::least_dbm;
}

/// A module leaves at zero what it does not implement.
inline std::optional<double> if_measured(std::uint16_t word, double (*convert)(std::uint16_t)) {
  return word == 0 || word == 0xffff ? std::nullopt : std::optional(convert(word));
}

/// CMIS has two bits for 0.1, 1, 10 or 100 metres, and six for how many.
inline std::optional<double> metres_in(unsigned code, bool is_cmis) {
  const unsigned count = is_cmis ? code & 0x3fU : code;
  if (count == 0 || code == 0xff) return std::nullopt;
  return is_cmis ? count * std::pow(10, code >> 6U) / 10 : count;
}

inline Module::Medium medium_in(unsigned technology, bool is_cmis) {
  using wire::ModuleMap;
  const unsigned code = is_cmis ? technology : technology >> 4U;
  // CMIS has added further kinds of active copper.
  const bool is_later_copper = code >= 0x12 && code <= 0x14;
  if (code < ModuleMap::first_copper || (code > ModuleMap::last_copper && !is_later_copper))
    return Module::Medium::optical;
  return code < ModuleMap::first_active_copper ? Module::Medium::passive_copper : Module::Medium::active_copper;
}

}  // namespace ibsh::readings
