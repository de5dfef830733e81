#include "sim/module_encoding.h"

#include <cmath>

#include "base/text.h"

namespace ibsh::sim {
namespace {

using namespace wire;
using readings::AlarmLimits;
using readings::Module;

bool has_cmis(const Module& whole) { return whole.standard == Module::Standard::cmis; }

std::uint16_t unsigned_word(double value) {
  return static_cast<std::uint16_t>(std::lround(std::clamp(value, 0.0, 65534.0)));
}
std::uint16_t signed_word(double value) {
  return static_cast<std::uint16_t>(std::lround(std::clamp(value, -32768.0, 32767.0)));
}
double milliwatts_of(double dbm) { return dbm <= Module::least_dbm ? 0 : std::pow(10, dbm / 10); }

std::uint16_t degrees_word(double celsius) { return signed_word(celsius * ModuleMap::steps_per_degree); }
std::uint16_t volts_word(double volts) { return unsigned_word(volts * ModuleMap::steps_per_volt); }
std::uint16_t light_word(double dbm) { return unsigned_word(milliwatts_of(dbm) * ModuleMap::steps_per_milliwatt); }
std::uint16_t microwatts_word(double dbm) { return unsigned_word(milliwatts_of(dbm) * 1000); }

/// The power of two that makes room for its currents.
unsigned bias_scale_of(const Module& whole) {
  double most = whole.bias_alarms.high();
  for (const auto& bias : whole.bias_ma) most = std::max(most, bias.value_or(0));
  unsigned scale = 0;
  while (has_cmis(whole) && scale < 2 && most * ModuleMap::steps_per_milliampere >= 0xffffU << scale) ++scale;
  return scale;
}

auto bias_encoder(const Module& whole) {
  return [scale = bias_scale_of(whole)](double bias) {
    return unsigned_word(bias * ModuleMap::steps_per_milliampere / (1U << scale));
  };
}

std::uint8_t length_code(const Module& whole) {
  const double metres = std::clamp(whole.metres.value_or(0), 0.0, 6200.0);
  if (!has_cmis(whole)) return static_cast<std::uint8_t>(std::min(metres, 254.0));
  unsigned power = 0;
  double count = metres * 10;
  for (; count > 63.01; ++power) count /= 10;
  return static_cast<std::uint8_t>(power << 6U | static_cast<unsigned>(std::lround(count)));
}

std::uint8_t technology_code(const Module& whole) {
  if (whole.medium == Module::Medium::optical) return 0;
  const bool is_active = whole.medium == Module::Medium::active_copper;
  return static_cast<std::uint8_t>((is_active ? ModuleMap::first_active_copper : ModuleMap::first_copper)
                                   << (has_cmis(whole) ? 0U : 4U));
}

struct FormCodes {
  std::uint8_t in_memory;
  ModulePage::Identifier in_page;
};

FormCodes codes_of(const Module& whole) {
  using Identifier = ModulePage::Identifier;
  if (!has_cmis(whole)) {
    return whole.form == Module::Form::qsfp_plus ? FormCodes{sff8636::qsfp_plus, Identifier::qsfp_plus}
                                                 : FormCodes{sff8636::qsfp28, Identifier::qsfp28};
  }
  if (whole.form == Module::Form::qsfp_cmis) return {cmis::qsfp, Identifier::qsfp_cmis};
  return whole.form == Module::Form::qsfp_dd ? FormCodes{cmis::qsfp_dd, Identifier::qsfp_dd}
                                             : FormCodes{cmis::osfp, Identifier::osfp};
}

void put_padded(std::span<std::uint8_t> field, const std::optional<std::string>& text) {
  std::ranges::fill(field, ' ');
  if (text) store(field, 0, bytes_in(*text));
}

void put_monitors(ModuleImage& image, const ModuleMap& map, const Module& whole) {
  const auto put = [&](ModuleRange range, std::size_t index, std::optional<double> value, auto encode) {
    if (value) store(image.at(range), 2 * index, bytes_of(Be16(encode(*value))));
  };
  const auto put_alarms = [&](ModuleRange range, AlarmLimits limits, auto encode) {
    if (!limits.is_known()) return;
    put(range, ModuleMap::low_alarm, limits.low(), encode);
    put(range, ModuleMap::high_alarm, limits.high(), encode);
  };
  const auto put_lanes = [&](ModuleRange range, const Module::Lanes& lanes, auto encode) {
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
      store(image.at(range), 2 * lane, bytes_of(Be16(lanes[lane] ? encode(*lanes[lane]) : std::uint16_t{0xffff})));
    }
  };
  put(map.temperature, 0, whole.celsius, degrees_word);
  put(map.voltage, 0, whole.volts, volts_word);
  put(map.temperature_limits, ModuleMap::high_warning, whole.celsius_limit, degrees_word);
  put(map.rx_limits, ModuleMap::low_warning, whole.rx_dbm_limit, light_word);
  put(map.tx_limits, ModuleMap::low_warning, whole.tx_dbm_limit, light_word);
  put_alarms(map.temperature_limits, whole.celsius_alarms, degrees_word);
  put_alarms(map.voltage_limits, whole.volts_alarms, volts_word);
  put_alarms(map.rx_limits, whole.rx_alarms, light_word);
  put_alarms(map.tx_limits, whole.tx_alarms, light_word);
  put_alarms(map.bias_limits, whole.bias_alarms, bias_encoder(whole));
  put_lanes(map.rx_power, whole.rx_dbm, light_word);
  put_lanes(map.tx_power, whole.tx_dbm, light_word);
  put_lanes(map.bias, whole.bias_ma, bias_encoder(whole));
}

ModulePage::Type type_of(const Module& whole) {
  using enum ModulePage::Type;
  if (!whole.is_plugged()) return unplugged;
  if (whole.medium == Module::Medium::passive_copper) return copper;
  return whole.is_transceiver() ? transceiver : active_cable;
}

}  // namespace

ModuleImage memory_of(const Module& whole) {
  const ModuleMap& map = has_cmis(whole) ? cmis::map : sff8636::map;
  ModuleImage image;
  const auto set = [&](ModuleFlag flag, bool is_set) {
    if (is_set) image.byte(flag.byte) |= flag.mask;
  };
  image.byte(ModuleMap::head) = image.byte(ModuleMap::identity) = codes_of(whole).in_memory;
  put_padded(image.at(map.vendor), whole.vendor);
  put_padded(image.at(map.part), whole.part);
  put_padded(image.at(map.revision), whole.revision);
  put_padded(image.at(map.serial), whole.serial);
  image.byte(map.length) = length_code(whole);
  image.byte(map.technology) = technology_code(whole);
  set(map.is_flat, whole.medium == Module::Medium::passive_copper);
  set(map.measures_tx, !whole.tx_dbm.empty());
  if (has_cmis(whole)) {
    set(cmis::measures_rx, !whole.rx_dbm.empty());
    set(cmis::measures_bias, !whole.bias_ma.empty());
    image.byte(cmis::bias_scale.byte) |= static_cast<std::uint8_t>(bias_scale_of(whole) << 3U);
    image.byte(cmis::state.byte) = whole.reports_fault == true ? cmis::fault_state : ModulePage::ready_state << 1U;
  } else if (!whole.is_transceiver()) {
    image.byte(sff8636::connector) = sff8636::no_connector;
  }
  put_monitors(image, map, whole);
  image.byte_after(map.checked) =
      static_cast<std::uint8_t>(image.sum_of(map.checked) + (whole.has_good_checksum.value_or(true) ? 0 : 1));
  return image;
}

ModulePage page_of(const Module& whole, bool is_in_microwatts) {
  ModulePage page{.type_vendor = static_cast<std::uint8_t>(static_cast<unsigned>(type_of(whole)) << 4U)};
  if (!whole.is_plugged()) return page;
  page.technology = technology_code(whole);
  page.length = length_code(whole);
  page.identifier = codes_of(whole).in_page;
  put_padded(page.vendor, whole.vendor);
  put_padded(page.part, whole.part);
  put_padded(std::span(page.revision).last(2), whole.revision);
  put_padded(page.serial, whole.serial);
  const unsigned state = whole.reports_fault == true ? ModulePage::fault_state : ModulePage::ready_state;
  page.state = static_cast<std::uint8_t>(has_cmis(whole) ? state << 5U : 0);
  page.bias_scale = static_cast<std::uint8_t>(bias_scale_of(whole) << 2U);
  const auto put = [&](std::span<const std::optional<double>> values, AlarmLimits limits, std::span<Be16> words,
                       ModulePage::Alarms& alarms, std::uint8_t monitor, auto encode) {
    if (std::ranges::none_of(values, &std::optional<double>::has_value)) return;
    page.monitors |= monitor;
    for (std::size_t lane = 0; lane < std::min(values.size(), words.size()); ++lane)
      words[lane] = values[lane] ? encode(*values[lane]) : std::uint16_t{0xffff};
    if (limits.is_known()) alarms = {encode(limits.high()), encode(limits.low())};
  };
  const auto light = is_in_microwatts ? microwatts_word : signed_word;
  put({&whole.celsius, 1}, whole.celsius_alarms, {&page.temperature, 1}, page.temperature_alarms,
      ModulePage::measures_temperature, degrees_word);
  put({&whole.volts, 1}, whole.volts_alarms, {&page.voltage, 1}, page.voltage_alarms, ModulePage::measures_voltage,
      volts_word);
  put(whole.rx_dbm, whole.rx_alarms, page.rx_power, page.rx_alarms, ModulePage::measures_rx, light);
  put(whole.tx_dbm, whole.tx_alarms, page.tx_power, page.tx_alarms, ModulePage::measures_tx, light);
  put(whole.bias_ma, whole.bias_alarms, page.bias, page.bias_alarms, ModulePage::measures_bias, bias_encoder(whole));
  return page;
}

}  // namespace ibsh::sim
