#include <fmt/core.h>

#include <cmath>

#include "base/text.h"
#include "sim/modules.h"
#include "wire/module_registers.h"
#include "wire/product_register.h"
#include "wire/sensor_registers.h"

namespace ibsh::sim {
namespace {

using namespace wire;

constexpr std::uint16_t least_fan_rpm = 3000;

std::uint8_t sensor_count(const Device& device) {
  return static_cast<std::uint8_t>(device.is_switch() ? device.board.environment.celsius.size() : 1);
}

Be16 temperature_field(double celsius) {
  return static_cast<std::uint16_t>(std::lround(celsius * Mtmp::steps_per_degree));
}

RegisterStatus answer_temperature(const Device& device, const RegisterAccess& access) {
  Mtmp reading{.sensor = access.request<Mtmp>().sensor};
  if (reading.sensor >= sensor_count(device)) return RegisterStatus::bad_parameter;
  reading.temperature = reading.highest = temperature_field(device.board.environment.celsius[reading.sensor]);
  reading.flags = Mtmp::tracks_highest;
  const double limit = device.board.environment.celsius_limit[reading.sensor];
  reading.high_threshold = temperature_field(limit);
  reading.low_threshold = temperature_field(limit - 10);
  store(reading.sensor_name, 0, bytes_in(reading.sensor == 0 ? "asic" : "ambient"));
  return access.reply(reading);
}

RegisterStatus set_limit(Device& device, const RegisterAccess& access) {
  const auto wanted = access.request<Mtmp>();
  if (wanted.sensor >= sensor_count(device)) return RegisterStatus::bad_parameter;
  device.board.environment.celsius_limit[wanted.sensor] = wanted.high_threshold / Mtmp::steps_per_degree;
  return answer_temperature(device, access);
}

RegisterStatus answer_fan(const Environment& environment, const RegisterAccess& access) {
  const std::uint8_t index = access.request<Mfsm>().tachometer;
  if (index >= environment.fan_rpm.size()) return RegisterStatus::bad_parameter;
  return access.reply(Mfsm{.tachometer = index, .rpm = environment.fan_rpm[index]});
}

Msps supplies(const Device& device) {
  constexpr unsigned watts = 92;
  Msps status{};
  for (std::size_t index = 0; index < status.supplies.size(); ++index) {
    SupplyStatus& supply = status.supplies[index];
    supply_status::presence.set(supply, SupplyStatus::present);
    store(supply.part, 0, bytes_in("SIM-PSU-AC"));
    store(supply.serial, 0, bytes_in(fmt::format("SIM{:06X}P{}", device.node_info.node_guid & all_ones(24), index)));
    if (!device.board.environment.is_supply_good[index]) continue;
    supply_status::output.set(supply, SupplyStatus::output_good);
    supply_status::fan.set(supply, SupplyStatus::fan_good);
    supply.power = 1U << 31U | watts;
  }
  return status;
}

Msgi label(const Device& device) {
  Msgi label{};
  store(label.serial, 0, bytes_in(fmt::format("SIM{:06X}", device.node_info.node_guid & all_ones(24))));
  store(label.part, 0, bytes_in("SIM-SWITCH"));
  store(label.revision, 0, bytes_in("A1"));
  store(label.product, 0, bytes_in("ibsh simulator"));
  return label;
}

}  // namespace

RegisterStatus answer_environment_register(Device& device, const RegisterAccess& access) {
  if (std::ranges::count(environment_registers(device), access.id) == 0) return RegisterStatus::unsupported_register;
  if (access.is_write) return access.id == Mtmp::id ? set_limit(device, access) : RegisterStatus::unsupported_method;
  const Environment& environment = device.board.environment;
  switch (access.id) {
    case Mtcap::id:
      return access.reply(Mtcap{.sensor_count = sensor_count(device), .sensor_map = all_ones(sensor_count(device))});
    case Mtmp::id: return answer_temperature(device, access);
    case Mfcr::id:
      return access.reply(
          Mfcr{.active_tachometers = static_cast<std::uint16_t>((1U << environment.fan_rpm.size()) - 1)});
    case Mfsm::id: return answer_fan(environment, access);
    case Mfsl::id:
      return access.reply(Mfsl{.tachometer = access.request<Mfsl>().tachometer, .least_rpm = least_fan_rpm});
    case Msps::id: return access.reply(supplies(device));
    case Msgi::id: return access.reply(label(device));
    default: return answer_module_register(device, access);
  }
}

std::vector<std::uint16_t> environment_registers(const Device& device) {
  if (!device.is_switch()) return {Mtcap::id, Mtmp::id, Pmlp::id, Mcia::id};
  return {Mtcap::id, Mtmp::id, Mfcr::id, Mfsm::id, Mfsl::id, Msps::id, Msgi::id, Plib::id, Pmlp::id, Mcia::id};
}

}  // namespace ibsh::sim
