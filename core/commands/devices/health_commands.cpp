#include "collect/sensors.h"
#include "commands/devices/device_commands.h"
#include "commands/vendor_device.h"

namespace ibsh::commands {
namespace {

using engine::Task;

Task<> read_device(engine::Engine& engine, const mgmt::Endpoint& device, collect::Sensors& sensors) {
  const mgmt::RegisterClient registers = co_await registers_at(engine, device);
  sensors = co_await collect::read_sensors(registers);
}

const char* state_of(const collect::Fan& fan) {
  if (fan.is_stopped()) return "stopped";
  return fan.is_slow() ? "slow" : "ok";
}

struct Reading {
  std::string_view kind;
  unsigned index = 0;
  std::string label;
  Value value;
  std::string_view unit;
  std::string_view state;
  bool is_bad = false;
  std::optional<double> highest;
  std::optional<double> limit;
};

std::string_view state_of(const collect::Temperature& sensor) {
  if (!sensor.limit) return "no_limit";
  return sensor.is_hot() ? "hot" : "ok";
}

std::vector<Reading> readings_in(const collect::Sensors& sensors) {
  std::vector<Reading> readings;
  for (const collect::Temperature& sensor : sensors.temperatures) {
    const std::string_view state = state_of(sensor);
    readings.push_back({"temperature", sensor.index, sensor.name, sensor.celsius, "C", state, sensor.is_hot(),
                        sensor.highest, sensor.limit});
  }
  for (const collect::Fan& fan : sensors.fans)
    readings.push_back({"fan", fan.index, "", fan.rpm, "rpm", state_of(fan), fan.is_slow()});
  for (const collect::Supply& supply : sensors.supplies) {
    const std::string label = supply.part + (supply.part.empty() || supply.serial.empty() ? "" : " ") + supply.serial;
    const bool is_bad = supply.has_failed() || supply.state == collect::Supply::State::unknown;
    readings.push_back({"supply", supply.index, label, supply.watts, "W", to_string(supply.state), is_bad});
  }
  return readings;
}

Result show_sensors(Session& session, const Arguments& arguments) {
  Result result;
  std::vector<mgmt::Endpoint> devices;
  if (arguments.words.empty()) devices = all_endpoints(session, Among::switches, result.problems);
  for_each_device(session, arguments.words, result.problems, [&](const Device& device) {
    if (std::ranges::count(devices, device.guid(), &mgmt::Endpoint::guid) == 0)
      devices.push_back(register_endpoint(session, device));
  });
  std::vector<collect::Sensors> sensors(devices.size());
  std::vector<Task<>> tasks;
  tasks.reserve(devices.size());
  for (std::size_t i = 0; i < devices.size(); ++i)
    tasks.push_back(read_device(session.engine(), devices[i], sensors[i]));
  run_all(session.engine(), std::move(tasks), "reading sensors");

  List rows;
  std::vector<mgmt::Endpoint> unsupported;
  bool saw_silence = false;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    const mgmt::Endpoint& device = devices[i];
    if (sensors[i].is_empty() && sensors[i].gaps.empty()) unsupported.push_back(device);
    for (const Error& gap : sensors[i].gaps) {
      result.problems.push_back({device.guid, device.name, {}, gap.what()});
      saw_silence |= gap.kind() == ErrorKind::timeout;
    }
    for (const Reading& reading : readings_in(sensors[i])) {
      result.has_findings |= reading.is_bad;
      rows.emplace_back(Record{{"guid", device.guid},
                               {"name", device.name},
                               {"kind", reading.kind},
                               {"index", reading.index},
                               {"value", reading.value},
                               {"unit", reading.unit},
                               {"state", reading.state},
                               {"highest", reading.highest},
                               {"limit", reading.limit},
                               {"label", reading.label}});
    }
  }
  report_unsupported(session, result, unsupported, !arguments.words.empty(), "sensors");
  if (rows.empty()) fail_survey(result, "sensor", saw_silence);
  result.summary = narrowed(rows, {"name", "kind", "index", "value", "unit", "state", "highest", "limit", "label"});
  result.value = std::move(rows);
  return result;
}

}  // namespace

std::vector<Command> health_commands() {
  return {
      {"sensors",
       {{"TARGET", Parameter::Kind::target, Parameter::Count::any}},
       {},
       "Show temperatures, fans and power supplies",
       "Without a target it asks every switch. A temperature at the device's own limit, a slow fan or a failed "
       "supply makes the exit status 1.",
       "ib sensors leaf1",
       show_sensors},
      cable_command(),
  };
}

}  // namespace ibsh::commands
