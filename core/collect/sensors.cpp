#include "collect/sensors.h"

#include "base/text.h"
#include "wire/sensor_registers.h"

namespace ibsh::collect {
namespace {

using namespace wire;
using engine::Task;

double sensor_celsius(std::uint16_t field) { return static_cast<std::int16_t>(field) / Mtmp::steps_per_degree; }

Temperature temperature_in(const Mtmp& reading, unsigned index) {
  Temperature sensor{index, printable(trim(text_in(reading.sensor_name))), sensor_celsius(reading.temperature)};
  if ((reading.flags & Mtmp::tracks_highest) != 0) sensor.highest = sensor_celsius(reading.highest);
  if (reading.high_threshold != 0) sensor.limit = sensor_celsius(reading.high_threshold);
  return sensor;
}

Supply::State state_in(const SupplyStatus& status) {
  const unsigned presence = supply_status::presence.get(status);
  if (presence == 0) return Supply::State::absent;
  if (supply_status::output.get(status) != SupplyStatus::output_good) return Supply::State::no_power;
  if (presence != SupplyStatus::present) return Supply::State::unknown;
  return supply_status::fan.get(status) == SupplyStatus::fan_good ? Supply::State::ok : Supply::State::fan_failed;
}

Supply supply_in(const SupplyStatus& status, unsigned index) {
  Supply supply{index, state_in(status), std::nullopt, printable(trim(text_in(status.part))),
                printable(trim(text_in(status.serial)))};
  // Supplies that do not measure their power leave it at zero.
  if (const unsigned watts = supply_status::watts.get(status); watts != 0) supply.watts = watts;
  return supply;
}

class SensorReader {
 public:
  explicit SensorReader(const mgmt::RegisterClient& registers) : registers_(registers) {}

  Task<> read_temperatures() {
    const auto capabilities = co_await read(Mtcap{}, "temperatures", std::nullopt);
    if (!capabilities) co_return;
    const std::uint64_t map =
        capabilities->sensor_map != 0 ? capabilities->sensor_map.value() : all_ones(capabilities->sensor_count & 0x7fU);
    for (std::uint16_t index = 0; index < 64; ++index) {
      if ((map >> index & 1U) == 0) continue;
      const auto reading = co_await read(Mtmp{.sensor = index}, "temperature", index);
      if (reading) sensors.temperatures.push_back(temperature_in(*reading, index));
    }
  }

  Task<> read_fans() {
    const auto control = co_await read(Mfcr{}, "fans", std::nullopt);
    for (std::uint8_t index = 0; control && index < 16; ++index) {
      if ((unsigned{control->active_tachometers} >> index & 1U) == 0) continue;
      const auto reading = co_await read(Mfsm{.tachometer = index}, "fan", index);
      const auto limits = co_await read(Mfsl{.tachometer = index}, "fan limits", std::nullopt);
      if (reading) sensors.fans.push_back({index, reading->rpm, limits ? limits->least_rpm.value() : 0U});
    }
  }

  Task<> read_supplies() {
    const auto status = co_await read(Msps{}, "supplies", std::nullopt);
    if (!status) co_return;
    if (registers_.room(RegisterMethod::read) < sizeof(Msps)) {
      sensors.gaps.emplace_back(ErrorKind::status,
                                "supplies: MSPS is too long for an SMP, and no other MAD reaches it");
      co_return;
    }
    // A device that answers has power, so with no supply in sight it does not watch them.
    const auto is_absent = [](const SupplyStatus& supply) { return state_in(supply) == Supply::State::absent; };
    if (std::ranges::all_of(status->supplies, is_absent)) co_return;
    for (unsigned index = 0; index < status->supplies.size(); ++index)
      sensors.supplies.push_back(supply_in(status->supplies[index], index));
  }

  Sensors sensors;

 private:
  /// A device may lack a whole kind of sensor, but not one that it has listed, and which so has an `index`.
  template <class Layout>
  Task<std::optional<Layout>> read(Layout indexes, std::string_view what, std::optional<unsigned> index) {
    if (is_silent_) co_return std::nullopt;
    const mgmt::RegisterReply reply = co_await registers_.access(RegisterMethod::read, indexes);
    if (reply.is_unsupported() && !index) co_return std::nullopt;
    is_silent_ = reply.mad.outcome == engine::Outcome::no_reply;
    try {
      within(index ? fmt::format("{} {}", what, *index) : std::string(what), [&] { reply.require(Layout::name); });
    } catch (const Error& error) {
      sensors.gaps.push_back(error);
      co_return std::nullopt;
    }
    co_return reply.as<Layout>();
  }

  mgmt::RegisterClient registers_;
  bool is_silent_ = false;
};

}  // namespace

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

Task<Sensors> read_sensors(mgmt::RegisterClient registers) {
  SensorReader reader(registers);
  co_await reader.read_temperatures();
  co_await reader.read_fans();
  co_await reader.read_supplies();
  co_return std::move(reader.sensors);
}

}  // namespace ibsh::collect
