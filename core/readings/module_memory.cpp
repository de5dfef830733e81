#include "readings/module.h"

#include <cmath>

#include "base/text.h"

namespace ibsh::readings {
namespace {

using namespace wire;

bool is_cmis(ModuleImage& image) { return cmis::describes(image.byte(ModuleMap::head)); }

const ModuleMap& map_of(ModuleImage& image) {
  if (is_cmis(image)) return cmis::map;
  if (!sff8636::describes(image.byte(ModuleMap::head)))
    fail(ErrorKind::value, "its module is of kind {:#04x}, neither SFF-8636 nor CMIS", image.byte(ModuleMap::head));
  if (image.has(sff8636::is_not_ready)) fail(ErrorKind::status, "its module is still starting");
  return sff8636::map;
}

Module::Medium medium_of(ModuleImage& image) {
  const unsigned code = unsigned{image.byte(map_of(image).technology)} >> (is_cmis(image) ? 0U : 4U);
  // CMIS has added further kinds of active copper.
  const bool is_later_copper = code >= 0x12 && code <= 0x14;
  if (code < ModuleMap::first_copper || (code > ModuleMap::last_copper && !is_later_copper))
    return Module::Medium::optical;
  return code < ModuleMap::first_active_copper ? Module::Medium::passive_copper : Module::Medium::active_copper;
}

bool has_monitors(ModuleImage& image) {
  return medium_of(image) != Module::Medium::passive_copper && !(is_cmis(image) && image.has(cmis::map.is_flat));
}

bool measures_light(ModuleImage& image) { return has_monitors(image) && medium_of(image) == Module::Medium::optical; }
bool measures_tx(ModuleImage& image) { return measures_light(image) && image.has(map_of(image).measures_tx); }
bool may_measure_rx(ModuleImage& image) {
  return measures_light(image) && (!is_cmis(image) || image.has(cmis::measures_rx));
}

std::optional<double> length_of(ModuleImage& image) {
  const unsigned code = image.byte(map_of(image).length);
  const unsigned count = is_cmis(image) ? code & 0x3fU : code;
  if (count == 0 || code == 0xff) return std::nullopt;
  if (is_cmis(image)) return count * std::pow(10, code >> 6U) / 10;
  // A transceiver has the longest fibre that it can drive here.
  const bool is_cable =
      medium_of(image) != Module::Medium::optical || image.byte(sff8636::connector) == sff8636::no_connector;
  return is_cable ? std::optional<double>(count) : std::nullopt;
}

/// A module leaves at zero what it does not implement.
std::optional<double> celsius_in(std::uint16_t word) {
  if (word == 0) return std::nullopt;
  return std::round(10 * static_cast<std::int16_t>(word) / ModuleMap::steps_per_degree) / 10;
}

double dbm_in(std::uint16_t word) {
  if (word == 0) return Module::least_dbm;
  // Adding zero keeps a rounded level from printing as -0.
  return (std::round(1000 * std::log10(word / ModuleMap::steps_per_milliwatt)) / 100) + 0.0;
}

Module::Light light_in(ModuleImage& image, ModuleRange range) {
  const unsigned missing = is_cmis(image) ? image.byte(cmis::missing_lanes) : 0;
  Module::Light light(range.size / 2);
  for (std::size_t lane = 0; lane < light.size(); ++lane) {
    if ((missing >> lane & 1U) == 0) light[lane] = dbm_in(image.word(range, lane));
  }
  return light;
}

}  // namespace

std::string_view to_string(Module::Standard standard) {
  return standard == Module::Standard::cmis ? "CMIS" : "SFF-8636";
}

std::string_view to_string(Module::Medium medium) {
  if (medium == Module::Medium::optical) return "optical";
  return medium == Module::Medium::passive_copper ? "passive_copper" : "active_copper";
}

std::vector<ModuleRange> module_ranges(ModuleImage& image, unsigned step) {
  if (step == 0) return {ModuleMap::head};
  const ModuleMap& map = map_of(image);
  if (step == 1) return {ModuleMap::identity};
  std::vector<ModuleRange> ranges;
  const auto add = [&](bool is_there, ModuleRange range) {
    if (is_there && (range.page == 0 || !image.has(map.is_flat))) ranges.push_back(range);
  };
  if (step == 2) {
    add(is_cmis(image), cmis::state.byte);
    add(has_monitors(image), map.temperature);
    add(has_monitors(image), map.temperature_warning);
    add(measures_light(image) && is_cmis(image), map.measures_tx.byte);
  } else {
    add(may_measure_rx(image), map.rx_power);
    add(may_measure_rx(image), map.low_rx_warning);
    add(measures_tx(image), map.tx_power);
    add(measures_tx(image), map.low_tx_warning);
  }
  return ranges;
}

Module decode_module(ModuleImage& image) {
  const ModuleMap& map = map_of(image);
  const auto text = [&](ModuleRange range) { return printable(trim(text_in(image.at(range)))); };
  Module result{std::nullopt,     is_cmis(image) ? Module::Standard::cmis : Module::Standard::sff8636,
                medium_of(image), text(map.vendor),
                text(map.part),   text(map.revision),
                text(map.serial), image.sum_of(map.checked) == image.byte_after(map.checked),
                length_of(image), celsius_in(image.word(map.temperature))};
  result.celsius_limit = celsius_in(image.word(map.temperature_warning));
  if (measures_tx(image)) result.tx_dbm = light_in(image, map.tx_power);
  if (image.word(map.low_rx_warning) != 0) result.rx_dbm_limit = dbm_in(image.word(map.low_rx_warning));
  if (image.word(map.low_tx_warning) != 0) result.tx_dbm_limit = dbm_in(image.word(map.low_tx_warning));
  result.reports_fault = is_cmis(image) && (image.byte(cmis::state.byte) & cmis::state.mask) == cmis::fault_state;
  // SFF-8636 has no flag for this: zeros without a threshold are no measurement.
  const bool shows_light = std::ranges::any_of(image.at(map.rx_power), [](std::uint8_t byte) { return byte != 0; });
  if (may_measure_rx(image) && (is_cmis(image) || shows_light || result.rx_dbm_limit))
    result.rx_dbm = light_in(image, map.rx_power);
  return result;
}

std::string_view fault_of(const Module& plugged) {
  const auto is_dim = [](const Module::Light& lanes, std::optional<double> limit) {
    return std::ranges::any_of(
        lanes, [&](std::optional<double> dbm) { return dbm && *dbm <= limit.value_or(Module::least_dbm); });
  };
  if (!plugged.has_good_checksum.value_or(true)) return "bad_checksum";
  if (plugged.reports_fault.value_or(false)) return "fault";
  if (plugged.celsius && plugged.celsius_limit && *plugged.celsius >= *plugged.celsius_limit) return "hot";
  if (is_dim(plugged.tx_dbm, plugged.tx_dbm_limit)) return "low_output";
  return is_dim(plugged.rx_dbm, plugged.rx_dbm_limit) ? "low_light" : "";
}

std::string_view state_of(const Module& found) {
  if (!found.is_plugged()) return found.cage ? "empty" : "no_cage";
  const std::string_view fault = fault_of(found);
  return fault.empty() ? "ok" : fault;
}

}  // namespace ibsh::readings
