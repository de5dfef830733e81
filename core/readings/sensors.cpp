#include "readings/sensors.h"

#include "readings/declare.h"
#include "wire/sensor_registers.h"

namespace ibsh::readings {
namespace {

using engine::Task;

/// A device may lack a whole kind of sensor, but not one that it has listed. One failure stops no other.
template <class Layout>
Task<std::optional<Layout>> read_listed(Device& device, Layout indexes, std::string_view what, unsigned index) {
  if (device.access.silence) co_return std::nullopt;
  try {
    const mgmt::RegisterReply reply = co_await device.ask(indexes);
    reply.require(Layout::name);
    co_return reply.as<Layout>();
  } catch (const Error& error) {
    device.add_failure(Error(error.kind(), fmt::format("{} {}: {}", what, index, error.what())));
  }
  co_return std::nullopt;
}

double sensor_celsius(std::uint16_t field) { return static_cast<std::int16_t>(field) / wire::Mtmp::steps_per_degree; }

Board* board_of(const Device& device) {
  const mgmt::Identity& identity = device.access.identity;
  if (device.access.boards == nullptr || device.node().is_switch() || identity.psid.empty()) return nullptr;
  return &(*device.access.boards)[{identity.psid, to_string(identity.version)}];
}

Task<std::uint64_t> read_own_sensor_map(Device& device) {
  const auto listed = co_await device.read(wire::Mtcap{});
  if (!listed) co_return 0;
  co_return listed->sensor_map != 0 ? listed->sensor_map.value() : all_ones(listed->sensor_count & 0x7fU);
}

/// Adapters of one kind have the same sensors, so the others wait for the first to say which.
Task<std::uint64_t> read_sensor_map(Device& device) {
  Board* board = board_of(device);
  if (board == nullptr) co_return co_await read_own_sensor_map(device);
  if (std::exchange(board->is_asked, true)) {
    co_await board->answered.wait();
    if (board->sensor_map != 0) co_return board->sensor_map;
    co_return co_await read_own_sensor_map(device);
  }
  try {
    board->sensor_map = co_await read_own_sensor_map(device);
  } catch (const Error&) {
    board->answered.open();
    throw;
  }
  board->answered.open();
  co_return board->sensor_map;
}

Task<> read_temperatures(Device& device) {
  const std::uint64_t map = co_await read_sensor_map(device);
  for (std::uint16_t index = 0; index < 64; ++index) {
    if ((map >> index & 1U) == 0) continue;
    const auto reply = co_await read_listed(device, wire::Mtmp{.sensor = index}, "temperature", index);
    if (!reply) continue;
    Temperature sensor{index, text_of_field(reply->sensor_name), sensor_celsius(reply->temperature)};
    if ((reply->flags & wire::Mtmp::tracks_highest) != 0) sensor.highest = sensor_celsius(reply->highest);
    if (reply->high_threshold != 0) sensor.limit = sensor_celsius(reply->high_threshold);
    device.add(std::move(sensor));
  }
}

/// Its own computer runs the fans, and may keep their speeds from the chip.
bool is_managed_switch(const model::Node& node) { return node.description.value_or("").starts_with("MF0;"); }

Task<> read_fans(Device& device) {
  const auto control = co_await device.read(wire::Mfcr{});
  std::vector<Fan> fans;
  std::vector<Error> refusals;
  for (std::uint8_t index = 0; control && index < 16; ++index) {
    if ((unsigned{control->active_tachometers} >> index & 1U) == 0) continue;
    const mgmt::RegisterReply reply = co_await device.ask(wire::Mfsm{.tachometer = index});
    if (reply.is_unsupported() && fans.empty()) co_return;
    try {
      reply.require(wire::Mfsm::name);
      fans.push_back({index, reply.as<wire::Mfsm>().rpm});
    } catch (const Error& error) {
      refusals.emplace_back(error.kind(), fmt::format("fan {}: {}", index, error.what()));
    }
  }
  const bool has_speeds = std::ranges::any_of(fans, [](const Fan& fan) { return fan.rpm != 0; });
  if (!has_speeds && is_managed_switch(device.node())) co_return;
  for (const Error& refusal : refusals) device.add_failure(refusal);
  for (Fan& fan : fans) {
    try {
      const auto limits = co_await device.read(wire::Mfsl{.tachometer = static_cast<std::uint8_t>(fan.index)});
      if (limits && limits->least_rpm != 0) fan.least_rpm = limits->least_rpm;
    } catch (const Error& error) {
      device.add_failure(Error(error.kind(), fmt::format("fan limits: {}", error.what())));
    }
    device.add(fan);
  }
}

Supply::State supply_state(const wire::SupplyStatus& status) {
  using wire::SupplyStatus;
  const unsigned presence = wire::supply_status::presence.get(status);
  if (presence == 0) return Supply::State::absent;
  if (wire::supply_status::output.get(status) != SupplyStatus::output_good) return Supply::State::no_power;
  if (presence != SupplyStatus::present) return Supply::State::unknown;
  const unsigned fan = wire::supply_status::fan.get(status);
  return fan == SupplyStatus::fan_good || fan == SupplyStatus::fan_also_good ? Supply::State::ok
                                                                             : Supply::State::fan_failed;
}

Task<> read_supplies(Device& device) {
  const auto status = co_await device.read(wire::Msps{});
  if (!status) co_return;
  if (device.access.registers->room(wire::RegisterMethod::read) < sizeof(wire::Msps))
    fail(ErrorKind::status, "supplies: MSPS is too long for an SMP, and no other MAD reaches it");
  // A device that answers has power, so with no supply in sight it does not watch them. A director's chips are so.
  const auto is_absent = [](const wire::SupplyStatus& each) { return supply_state(each) == Supply::State::absent; };
  if (std::ranges::all_of(status->supplies, is_absent)) co_return;
  for (unsigned index = 0; index < status->supplies.size(); ++index) {
    const wire::SupplyStatus& each = status->supplies[index];
    Supply supply{index, supply_state(each), std::nullopt, text_of_field(each.part), text_of_field(each.serial)};
    // Supplies that do not measure their power leave it at zero.
    if (const unsigned watts = wire::supply_status::watts.get(each); watts != 0) supply.watts = watts;
    device.add(std::move(supply));
  }
}

Declaration declare_temperature() {
  using Row = Temperature;
  return {of<Row>({.help = "The temperature sensors of a chip and its board",
                   .subject = Subject::part,
                   .fields = {field("index", &Row::index, Role::index, "The sensor's number"),
                              field("sensor", &Row::sensor, Role::identity, "The sensor's name"),
                              field("celsius", &Row::celsius, Role::gauge, "The temperature", "celsius"),
                              field("highest", &Row::highest, Role::gauge, "The highest that it has seen", "celsius"),
                              field("limit", &Row::limit, Role::gauge, "The device's own limit", "celsius"),
                              derived<Row>("state", state_of, Role::state, "ok, hot or no_limit")}}),
          Declaration::Via::registers, read_temperatures};
}

Declaration declare_fan() {
  return {of<Fan>({.help = "The fans of a switch",
                   .subject = Subject::part,
                   .devices = Devices::switches,
                   .fields = {field("index", &Fan::index, Role::index, "The tachometer's number"),
                              field("rpm", &Fan::rpm, Role::gauge, "The fan's speed", "rpm"),
                              field("least_rpm", &Fan::least_rpm, Role::gauge, "The device's own limit", "rpm"),
                              derived<Fan>("state", state_of, Role::state, "ok, slow or stopped")}}),
          Declaration::Via::registers, read_fans};
}

Declaration declare_supply() {
  return {
      of<Supply>({.help = "The power supplies of a switch",
                  .subject = Subject::part,
                  .devices = Devices::switches,
                  .fields = {field("index", &Supply::index, Role::index, "The supply's number"),
                             field("state", &Supply::state, Role::state, "ok, absent, no_power, fan_failed or unknown"),
                             field("watts", &Supply::watts, Role::gauge, "The power that it gives", "watts"),
                             field("part", &Supply::part, Role::identity, "The part number"),
                             field("serial", &Supply::serial, Role::identity, "The serial number")}}),
      Declaration::Via::registers, read_supplies};
}

const Entry temperature_entry(declare_temperature);
const Entry fan_entry(declare_fan);
const Entry supply_entry(declare_supply);

}  // namespace

std::string_view state_of(const Temperature& sensor) {
  if (!sensor.limit) return "no_limit";
  return sensor.is_hot() ? "hot" : "ok";
}

std::string_view state_of(const Fan& fan) {
  if (fan.rpm == 0) return "stopped";
  return fan.is_slow() ? "slow" : "ok";
}

std::string_view to_string(Supply::State state) {
  switch (state) {
    case Supply::State::ok: return "ok";
    case Supply::State::absent: return "absent";
    case Supply::State::no_power: return "no_power";
    case Supply::State::fan_failed: return "fan_failed";
    case Supply::State::unknown: break;
  }
  return "unknown";
}

std::optional<double> hottest(const model::Fabric& fabric, model::NodeId id) {
  std::optional<double> most;
  for (const Temperature& sensor : model::rows_at<Temperature>(fabric, {id}))
    most = std::max(most.value_or(sensor.celsius), sensor.celsius);
  return most;
}

}  // namespace ibsh::readings
