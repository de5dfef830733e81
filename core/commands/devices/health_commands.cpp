#include "base/text.h"
#include "commands/phy/examine.h"
#include "commands/source.h"
#include "commands/survey.h"
#include "readings/catalog.h"
#include "readings/module.h"
#include "readings/sensors.h"

namespace ibsh::commands {
namespace {

using readings::Fan;
using readings::Module;
using readings::Supply;
using readings::Temperature;

/// The three kinds in one table.
void add_sensor_rows(const model::Fabric& fabric, model::NodeId id, List& rows, bool& has_findings) {
  const auto add = [&](std::string_view kind, unsigned index, Value value, std::string_view unit,
                       std::string_view state, const std::string& label, const Temperature& limits = {}) {
    rows.emplace_back(Record{{"guid", fabric.nodes[id].guid},
                             {"name", fabric.nodes[id].name},
                             {"kind", kind},
                             {"index", index},
                             {"value", std::move(value)},
                             {"unit", unit},
                             {"state", state},
                             {"highest", limits.highest},
                             {"limit", limits.limit},
                             {"label", label}});
  };
  for (const Temperature& sensor : model::rows_at<Temperature>(fabric, {id})) {
    add("temperature", sensor.index, sensor.celsius, "C", state_of(sensor), sensor.sensor, sensor);
    has_findings |= sensor.is_hot();
  }
  for (const Fan& fan : model::rows_at<Fan>(fabric, {id})) {
    add("fan", fan.index, fan.rpm, "rpm", state_of(fan), "");
    has_findings |= fan.is_slow();
  }
  for (const Supply& supply : model::rows_at<Supply>(fabric, {id})) {
    add("supply", supply.index, supply.watts, "W", to_string(supply.state),
        std::string(trim(supply.part + ' ' + supply.serial)));
    has_findings |= supply.needs_attention();
  }
}

Result show_sensors(Session& session, const Arguments& arguments) {
  const Survey surveyed = survey(session, arguments, arguments.words, {Temperature::topic, Fan::topic, Supply::topic},
                                 {.among = model::Reading::Devices::switches});
  Result result{.problems = problems_of(surveyed)};
  List rows;
  for (const model::NodeId id : surveyed.nodes) add_sensor_rows(surveyed.fabric, id, rows, result.has_findings);
  if (rows.empty()) fail_survey(surveyed, "sensor");
  report_unsupported(session, surveyed, "sensors", result);
  result.summary = narrowed(rows, {"name", "kind", "index", "value", "unit", "state", "highest", "limit", "label"});
  result.value = std::move(rows);
  return result;
}

Result show_cables(Session& session, const Arguments& arguments) {
  const Survey surveyed = survey(session, arguments, arguments.words, {Module::topic});
  const model::Samples& samples = *samples_of(surveyed.fabric, Module::topic);
  const model::Coverage coverage(surveyed.fabric, Module::topic);
  Result result{.problems = problems_of(surveyed)};
  List rows;
  bool has_read_any = false;
  for (const model::PortRef at : surveyed.ports) {
    const auto* found = model::row_at<Module>(surveyed.fabric, at);
    if (found == nullptr && coverage.status_of(at) == model::Status::unsupported) continue;
    has_read_any |= found != nullptr;
    result.has_findings |= found != nullptr && !fault_of(*found).empty();
    if (found != nullptr && !found->is_plugged() && !arguments.has("all") && !surveyed.named_ports.contains(at))
      continue;
    Record row = to_record(surveyed.fabric, samples.reading(), at, found);
    if (found == nullptr) std::ranges::find(row, "state", &Member::key)->value = "unknown";
    // Named targets are read without a sweep, so their peers are not known.
    const Record ends = ends_record(surveyed.fabric, at);
    if (!surveyed.are_named) row.insert(row.end(), ends.end() - 3, ends.end());
    rows.emplace_back(std::move(row));
  }
  if (!has_read_any) fail_survey(surveyed, "cable");
  report_unsupported(session, surveyed, "cables", result);
  result.summary =
      rows.size() == 1
          ? rows.front()
          : narrowed(rows, {"name", "port", "state", "vendor", "part", "serial", "length_m", "temperature", "rx_dbm"});
  result.value = std::move(rows);
  return result;
}

Result show_reading(Session& session, const Arguments& arguments) {
  const model::Reading& reading = readings::reading_named(arguments.words[0]);
  const Survey surveyed =
      survey(session, arguments, std::span(arguments.words).subspan(1), {reading.topic}, {.among = reading.devices});
  const model::Fabric& fabric = surveyed.fabric;
  const model::Samples& samples = *samples_of(fabric, reading.topic);
  const model::Coverage coverage(fabric, reading.topic);
  std::vector<model::PortRef> subjects = surveyed.ports;
  if (!reading.is_of_ports()) {
    for (const model::NodeId id : surveyed.nodes) subjects.push_back({id, 0});
  }
  List rows;
  for (const model::PortRef at : subjects) {
    const auto [first, last] = samples.places_of(fabric.key(at));
    for (std::size_t place = first; place == first || place < last; ++place) {
      Record row = to_record(fabric, reading, at, place < last ? samples.row(place) : nullptr);
      row.push_back({"status", to_string(coverage.status_of(at))});
      rows.emplace_back(std::move(row));
    }
  }
  return {std::move(rows), problems_of(surveyed)};
}

Result list_readings(Session& /*session*/, const Arguments& arguments) {
  List rows;
  if (arguments.words.empty()) {
    for (const model::Reading* reading : readings::catalog())
      rows.emplace_back(Record{{"reading", reading->topic.name()}, {"help", reading->help}});
    return {std::move(rows)};
  }
  for (const model::Field& field : readings::reading_named(arguments.words[0]).fields) {
    if (field.role != model::Field::Role::time)
      rows.emplace_back(Record{{"field", field.name}, {"unit", field.unit}, {"help", field.help}});
  }
  return {std::move(rows)};
}

}  // namespace

std::vector<Command> health_commands() {
  static const std::string names = [] {
    std::vector<std::string> all;
    for (const model::Topic& topic : readings::all_topics()) all.push_back(to_string(topic));
    return join(all, "|");
  }();
  const Parameter targets{"TARGET", Parameter::Kind::target, Parameter::Count::any};
  return {
      {"sensors",
       {targets},
       {from_option},
       "Show temperatures, fans and power supplies",
       "Without a target it asks every switch. A temperature at the device's own limit, a slow fan or a failed "
       "supply makes the exit status 1.",
       "ib sensors leaf1",
       show_sensors},
      {"cable",
       {targets},
       {{"all", "", "list empty cages too"}, from_option},
       "Show what is plugged into ports: part, serial, length, temperature and light",
       "A target without /PORT means all its ports, and no target the whole fabric. A module that is beyond its own "
       "warning thresholds makes the exit status 1.",
       "ib cable leaf1/5",
       show_cables},
      phy_command(),
      link_command(),
      {"read",
       {{names, Parameter::Kind::choice}, targets},
       {from_option},
       "Show every value of one reading, and judge none",
       "A row's status is known, unsupported, unanswered or not_asked. `ib readings` explains the values.",
       "ib read product leaf1",
       show_reading},
      {"readings",
       {{names, Parameter::Kind::choice, Parameter::Count::optional}},
       {},
       "List what ibsh reads of devices, or the values of one reading",
       "",
       "ib readings fan",
       list_readings},
  };
}

}  // namespace ibsh::commands
