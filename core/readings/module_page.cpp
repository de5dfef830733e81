#include <utility>

#include "base/text.h"
#include "readings/module_units.h"

namespace ibsh::readings {
namespace {

using namespace wire;

std::optional<Module::Form> form_in(ModulePage::Identifier identifier) {
  using enum ModulePage::Identifier;
  switch (identifier) {
    case qsfp28: return Module::Form::qsfp28;
    case qsfp_plus: return Module::Form::qsfp_plus;
    case qsfp_dd: return Module::Form::qsfp_dd;
    case qsfp_cmis: return Module::Form::qsfp_cmis;
    case osfp: return Module::Form::osfp;
  }
  return std::nullopt;
}

/// The firmware pads some texts on the left.
std::string text_in_page(std::span<const std::uint8_t> field) {
  while (!field.empty() && field.front() == 0) field = field.subspan(1);
  return printable(trim(text_in(field)));
}

double light_in_page(std::uint16_t microwatts) { return dbm_in(microwatts / 1000.0); }

/// Older firmware ignores the request for microwatts, and gives whole dBm.
bool is_in_microwatts(const ModulePage& page) {
  constexpr std::int16_t least_upper_limit = 100;
  return static_cast<std::int16_t>(page.rx_alarms.high.value()) >= least_upper_limit;
}

/// False if the module measures light, and the page does not give it in a known unit.
bool decode_page_lanes(const ModulePage& page, Module& into) {
  const std::size_t count = into.form >= Module::Form::qsfp_dd ? 8 : 4;
  const auto take = [&](const std::array<Be16, 8>& words, ModulePage::Alarms alarms, std::uint8_t monitor,
                        Module::Lanes& lanes, AlarmLimits& limits, auto convert) {
    // Older firmware has no mask of monitors.
    if (page.monitors != 0 ? (page.monitors & monitor) == 0 : alarms.high == 0) return;
    lanes.resize(count);
    for (std::size_t lane = 0; lane < count; ++lane) {
      if (words[lane] != 0xffff) lanes[lane] = convert(words[lane]);
    }
    limits = {convert(alarms.low), convert(alarms.high)};
  };
  take(page.rx_power, page.rx_alarms, ModulePage::measures_rx, into.rx_dbm, into.rx_alarms, light_in_page);
  take(page.tx_power, page.tx_alarms, ModulePage::measures_tx, into.tx_dbm, into.tx_alarms, light_in_page);
  take(page.bias, page.bias_alarms, ModulePage::measures_bias, into.bias_ma, into.bias_alarms,
       [&](std::uint16_t word) { return milliamperes_in(word, page.bias_scale >> 2U & 3U); });
  const bool shows_light = std::ranges::any_of(page.rx_power, &Be16::value);
  if (into.rx_dbm.empty() && into.tx_dbm.empty()) return !shows_light;
  return is_in_microwatts(page);
}

}  // namespace

std::optional<Module> decode_module(const ModulePage& page) {
  using Type = ModulePage::Type;
  using Medium = Module::Medium;
  const auto type = static_cast<Type>(page.type_vendor >> 4U);
  if (type == Type::unplugged) return Module{.is_empty = true};
  const auto form = form_in(page.identifier);
  if (!form || type == Type::unknown || type > Type::copper) return std::nullopt;
  const bool has_cmis = form >= Module::Form::qsfp_cmis;
  Medium medium = type == Type::transceiver ? Medium::optical : medium_in(page.technology, has_cmis);
  if (type == Type::copper && medium == Medium::optical) medium = Medium::passive_copper;
  Module found{.standard = has_cmis ? Module::Standard::cmis : Module::Standard::sff8636,
               .form = form,
               .medium = medium,
               .reports_fault = has_cmis && medium != Medium::passive_copper &&
                                std::cmp_equal(page.state >> 5U, ModulePage::fault_state),
               .vendor = text_in_page(page.vendor),
               .part = text_in_page(page.part),
               .revision = text_in_page(page.revision),
               .serial = text_in_page(page.serial),
               .metres = type == Type::transceiver ? std::nullopt : metres_in(page.length, has_cmis)};
  if (medium == Medium::passive_copper) return found;
  found.celsius = if_measured(page.temperature, degrees_in);
  found.volts = if_measured(page.voltage, volts_in);
  found.celsius_alarms = {degrees_in(page.temperature_alarms.low), degrees_in(page.temperature_alarms.high)};
  found.volts_alarms = {volts_in(page.voltage_alarms.low), volts_in(page.voltage_alarms.high)};
  if (medium == Medium::optical && !decode_page_lanes(page, found)) return std::nullopt;
  return found;
}

std::vector<Module::Flag> decode_flags(const ModuleFlagsPage& page, unsigned rx_lanes, unsigned tx_lanes) {
  using enum Module::Flag;
  std::vector<Module::Flag> flags;
  const auto add = [&](Module::Flag flag, unsigned bits) {
    if (bits != 0) flags.push_back(flag);
  };
  const auto alarms = [](ModuleFlagsPage::Levels levels) { return unsigned{levels.high_alarm} | levels.low_alarm; };
  add(firmware_fault, page.faults & ModuleFlagsPage::firmware_faults);
  add(tx_fault, page.tx_fault & tx_lanes);
  add(temperature, page.temperature_voltage & 0x30U);
  add(voltage, page.temperature_voltage & 0x03U);
  add(tx_power, alarms(page.tx_power) & tx_lanes);
  add(bias, alarms(page.bias) & tx_lanes);
  add(rx_power, alarms(page.rx_power) & rx_lanes);
  return flags;
}

}  // namespace ibsh::readings
