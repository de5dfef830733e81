#include <fmt/format.h>

#include <cmath>

#include "base/text.h"
#include "readings/product.h"
#include "sim/modules.h"
#include "sim/phy_agent.h"
#include "wire/module_registers.h"
#include "wire/product_register.h"
#include "wire/sensor_registers.h"

namespace ibsh::sim {
namespace {

using namespace wire;

using readings::Fan;
using readings::Supply;
using readings::Temperature;

template <class Rows>
auto* find_sensor(Rows& rows, unsigned index) {
  const auto found = std::ranges::find(rows, index, &Rows::value_type::index);
  return found == rows.end() ? nullptr : &*found;
}

template <class Row>
std::uint64_t index_mask(const std::vector<Row>& rows) {
  std::uint64_t mask = 0;
  for (const Row& row : rows) mask |= row.index < 64 ? std::uint64_t{1} << row.index : 0;
  return mask;
}

template <class Row>
void restore_rows(std::vector<Row>& rows, const model::Fabric& saved, model::NodeId id) {
  const auto kept = model::rows_at<Row>(saved, {id});
  rows.assign(kept.begin(), kept.end());
}

Be16 temperature_field(double celsius) {
  return static_cast<std::uint16_t>(std::lround(std::clamp(celsius, -4000.0, 4000.0) * Mtmp::steps_per_degree));
}

RegisterStatus answer_temperature(Environment& environment, const RegisterAccess& access) {
  const auto request = access.request<Mtmp>();
  Temperature* sensor = find_sensor(environment.temperatures, request.sensor);
  if (sensor == nullptr) return RegisterStatus::bad_parameter;
  if (access.is_write) sensor->limit = request.high_threshold / Mtmp::steps_per_degree;
  Mtmp reading{.sensor = request.sensor, .temperature = temperature_field(sensor->celsius)};
  if (sensor->highest) {
    reading.flags = Mtmp::tracks_highest;
    reading.highest = temperature_field(std::max(*sensor->highest, sensor->celsius));
  }
  if (sensor->limit) {
    reading.high_threshold = temperature_field(*sensor->limit);
    reading.low_threshold = temperature_field(*sensor->limit - 10);
  }
  store(reading.sensor_name, 0, bytes_in(sensor->sensor));
  return access.reply(reading);
}

RegisterStatus answer_fan(const Environment& environment, const RegisterAccess& access) {
  const std::uint8_t index = access.request<Mfsm>().tachometer;
  const Fan* fan = find_sensor(environment.fans, index);
  if (fan == nullptr) return RegisterStatus::bad_parameter;
  if (access.id == Mfsm::id)
    return access.reply(Mfsm{.tachometer = index, .rpm = static_cast<std::uint16_t>(fan->rpm)});
  return access.reply(Mfsl{.tachometer = index, .least_rpm = static_cast<std::uint16_t>(fan->least_rpm.value_or(0))});
}

Msps supplies(const Device& device) {
  using enum Supply::State;
  Msps status{};
  for (const Supply& supply : device.board.environment.supplies) {
    if (supply.index >= status.supplies.size() || supply.state == absent) continue;
    SupplyStatus& out = status.supplies[supply.index];
    supply_status::presence.set(out, supply.state == unknown ? 1 : SupplyStatus::present);
    store(out.part, 0, bytes_in(supply.part));
    const std::string made_up = fmt::format("SIM{:06X}P{}", device.node_info.node_guid & all_ones(24), supply.index);
    store(out.serial, 0, bytes_in(supply.serial.empty() ? made_up : supply.serial));
    if (supply.state == no_power) continue;
    supply_status::output.set(out, SupplyStatus::output_good);
    supply_status::fan.set(out, supply.state == fan_failed ? 1 : SupplyStatus::fan_good);
    out.power = 1U << 31U | supply.watts.value_or(0);
  }
  return status;
}

Msgi label(const Device& device) {
  if (device.board.environment.label) return *device.board.environment.label;
  Msgi label{};
  store(label.serial, 0, bytes_in(fmt::format("SIM{:06X}", device.node_info.node_guid & all_ones(24))));
  store(label.part, 0, bytes_in("SIM-SWITCH"));
  store(label.revision, 0, bytes_in("A1"));
  store(label.product, 0, bytes_in("ibsh simulator"));
  return label;
}

}  // namespace

Environment::Environment(bool is_switch) : temperatures{{0, "asic", 52, 52, 105}} {
  if (!is_switch) return;
  temperatures.push_back({1, "ambient", 31.5, 31.5, 105});
  for (unsigned index = 0; index < 4; ++index) fans.push_back({index, index % 2 == 0 ? 6400U : 5500U, 3000});
  for (unsigned index = 0; index < 2; ++index) supplies.push_back({index, Supply::State::ok, 92, "SIM-PSU-AC"});
}

void restore_environment(Environment& environment, const model::Fabric& saved, model::NodeId id) {
  restore_rows(environment.temperatures, saved, id);
  restore_rows(environment.fans, saved, id);
  restore_rows(environment.supplies, saved, id);
  if (const auto* product = model::row_at<readings::Product>(saved, {id})) {
    Msgi& label = environment.label.emplace();
    store(label.part, 0, bytes_in(product->part));
    store(label.revision, 0, bytes_in(product->revision));
    store(label.serial, 0, bytes_in(product->serial));
  }
}

RegisterStatus answer_environment_register(Device& device, const RegisterAccess& access) {
  if (const auto found = device.board.environment.recorded.find(access.id);
      found != device.board.environment.recorded.end() && !access.is_write) {
    std::ranges::fill(access.bytes, 0);
    store(access.bytes, 0, found->second);
    return RegisterStatus::ok;
  }
  if (std::ranges::count(environment_registers(device), access.id) == 0) return RegisterStatus::unsupported_register;
  if (access.is_write && access.id != Mtmp::id) return RegisterStatus::unsupported_method;
  Environment& environment = device.board.environment;
  switch (access.id) {
    case Mtcap::id:
      return access.reply(Mtcap{.sensor_count = static_cast<std::uint8_t>(environment.temperatures.size()),
                                .sensor_map = index_mask(environment.temperatures)});
    case Mtmp::id: return answer_temperature(environment, access);
    case Mfcr::id:
      return access.reply(Mfcr{.active_tachometers = static_cast<std::uint16_t>(index_mask(environment.fans))});
    case Mfsm::id:
    case Mfsl::id: return answer_fan(environment, access);
    case Msps::id: return access.reply(supplies(device));
    case Msgi::id: return access.reply(label(device));
    case Plib::id:
    case Pmlp::id:
    case Mcia::id: return answer_module_register(device, access);
    default: return answer_phy_register(device, access);
  }
}

std::vector<std::uint16_t> environment_registers(const Device& device) {
  std::vector<std::uint16_t> ids{Mtcap::id, Mtmp::id, Pmlp::id, Mcia::id};
  ids.insert(ids.end(), phy_registers.begin(), phy_registers.end());
  if (device.is_switch()) ids.insert(ids.end(), {Mfcr::id, Mfsm::id, Mfsl::id, Msps::id, Msgi::id, Plib::id});
  return ids;
}

}  // namespace ibsh::sim
