#include "base/text.h"
#include "readings/module_units.h"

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

std::optional<Module::Form> form_of(ModuleImage& image) {
  switch (image.byte(ModuleMap::head)) {
    case sff8636::qsfp_plus: return Module::Form::qsfp_plus;
    case sff8636::qsfp28: return Module::Form::qsfp28;
    case cmis::qsfp_dd: return Module::Form::qsfp_dd;
    case cmis::osfp: return Module::Form::osfp;
    case cmis::qsfp: return Module::Form::qsfp_cmis;
    default: return std::nullopt;
  }
}

Module::Medium medium_of(ModuleImage& image) { return medium_in(image.byte(map_of(image).technology), is_cmis(image)); }

bool has_monitors(ModuleImage& image) {
  return medium_of(image) != Module::Medium::passive_copper && !(is_cmis(image) && image.has(cmis::map.is_flat));
}

bool measures_light(ModuleImage& image) { return has_monitors(image) && medium_of(image) == Module::Medium::optical; }

std::optional<double> length_of(ModuleImage& image) {
  // A transceiver of SFF-8636 has the longest fibre that it can drive here.
  const bool is_cable = is_cmis(image) || medium_of(image) != Module::Medium::optical ||
                        image.byte(sff8636::connector) == sff8636::no_connector;
  return is_cable ? metres_in(image.byte(map_of(image).length), is_cmis(image)) : std::nullopt;
}

double light_in_memory(std::uint16_t word) { return dbm_in(word / ModuleMap::steps_per_milliwatt); }

template <class Convert>
Module::Lanes lanes_in_memory(ModuleImage& image, ModuleRange range, Convert convert) {
  const unsigned missing = is_cmis(image) ? image.byte(cmis::missing_lanes) : 0;
  Module::Lanes lanes(range.size / 2);
  for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
    const std::uint16_t word = image.word(range, lane);
    if ((missing >> lane & 1U) == 0 && word != 0xffff) lanes[lane] = convert(word);
  }
  return lanes;
}

template <class Convert>
AlarmLimits alarms_in_memory(ModuleImage& image, ModuleRange limits, Convert convert) {
  return {convert(image.word(limits, ModuleMap::low_alarm)), convert(image.word(limits, ModuleMap::high_alarm))};
}

void decode_lanes(ModuleImage& image, Module& into) {
  const ModuleMap& map = map_of(image);
  // SFF-8636 has no flag for these: zeros without a threshold are no measurement.
  const auto measures = [&](ModuleFlag flag, ModuleRange values, ModuleRange limits) {
    const auto has_any = [&](ModuleRange range) {
      return std::ranges::any_of(image.at(range), [](std::uint8_t byte) { return byte != 0; });
    };
    return is_cmis(image) ? image.has(flag) : has_any(values) || has_any(limits);
  };
  if (measures(cmis::measures_rx, map.rx_power, map.rx_limits)) {
    into.rx_dbm = lanes_in_memory(image, map.rx_power, light_in_memory);
    into.rx_dbm_limit = if_measured(image.word(map.rx_limits, ModuleMap::low_warning), light_in_memory);
    into.rx_alarms = alarms_in_memory(image, map.rx_limits, light_in_memory);
  }
  if (image.has(map.measures_tx)) {
    into.tx_dbm = lanes_in_memory(image, map.tx_power, light_in_memory);
    into.tx_dbm_limit = if_measured(image.word(map.tx_limits, ModuleMap::low_warning), light_in_memory);
    into.tx_alarms = alarms_in_memory(image, map.tx_limits, light_in_memory);
  }
  if (measures(cmis::measures_bias, map.bias, map.bias_limits)) {
    const unsigned scale = is_cmis(image) ? (image.byte(cmis::bias_scale.byte) & cmis::bias_scale.mask) >> 3U : 0;
    const auto current = [scale](std::uint16_t word) { return milliamperes_in(word, scale); };
    into.bias_ma = lanes_in_memory(image, map.bias, current);
    into.bias_alarms = alarms_in_memory(image, map.bias_limits, current);
  }
}

}  // namespace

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
    add(has_monitors(image), spanning({map.temperature, map.voltage}));
    add(has_monitors(image), spanning({map.temperature_limits, map.voltage_limits}));
    add(measures_light(image) && is_cmis(image), map.measures_tx.byte);
  } else {
    add(measures_light(image), spanning({map.rx_power, map.tx_power, map.bias}));
    add(measures_light(image), spanning({map.rx_limits, map.tx_limits, map.bias_limits}));
  }
  return ranges;
}

Module decode_module(ModuleImage& image) {
  const ModuleMap& map = map_of(image);
  const auto text = [&](ModuleRange range) { return printable(trim(text_in(image.at(range)))); };
  Module found{
      .standard = is_cmis(image) ? Module::Standard::cmis : Module::Standard::sff8636,
      .form = form_of(image),
      .medium = medium_of(image),
      .has_good_checksum = image.sum_of(map.checked) == image.byte_after(map.checked),
      .reports_fault = is_cmis(image) && (image.byte(cmis::state.byte) & cmis::state.mask) == cmis::fault_state,
      .vendor = text(map.vendor),
      .part = text(map.part),
      .revision = text(map.revision),
      .serial = text(map.serial),
      .metres = length_of(image),
      .celsius = if_measured(image.word(map.temperature), degrees_in),
      .volts = if_measured(image.word(map.voltage), volts_in),
      .celsius_limit = if_measured(image.word(map.temperature_limits, ModuleMap::high_warning), degrees_in),
      .celsius_alarms = alarms_in_memory(image, map.temperature_limits, degrees_in),
      .volts_alarms = alarms_in_memory(image, map.voltage_limits, volts_in)};
  if (measures_light(image)) decode_lanes(image, found);
  return found;
}

}  // namespace ibsh::readings
