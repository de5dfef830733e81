#include <set>

#include "base/text.h"
#include "collect/counters.h"
#include "commands/command.h"
#include "commands/fabric/fabric_rows.h"
#include "commands/locate.h"
#include "model/lid_owners.h"

namespace ibsh::commands {
namespace {

using collect::CounterReading;
using wire::Counter;

/// A port to report on.
struct Subject {
  Guid guid;
  std::string name;
  PortNumber port = 0;
  std::optional<Lid> lid;
  bool is_lid_shared = false;
};

std::vector<Subject> all_subjects(const model::Fabric& fabric) {
  const model::LidOwners owners(fabric);
  std::vector<Subject> subjects;
  for (const model::NodeId id : fabric.nodes_in_order()) {
    const model::Node& node = fabric.nodes[id];
    for (const PortNumber port : node.linked_ports()) {
      const auto lid = node.end_port(port).lid;
      subjects.push_back({node.guid, node.name, port, lid, lid && owners.of(*lid).size() > 1});
    }
  }
  return subjects;
}

std::vector<PortNumber> ports_meant(const Device& device) {
  if (device.given_port) return {device.entered_port()};
  if (!device.is_switch()) return device.end_ports;
  std::vector<std::uint32_t> numbers;
  for (std::uint32_t number = 1; number <= device.info.num_ports; ++number) numbers.push_back(number);
  std::vector<PortNumber> linked;
  for (const auto& block : device.smp.get_blocks(wire::PortInfo::id, numbers)) {
    if (has_link(wire::recast<wire::PortInfo>(block.data))) linked.push_back(static_cast<PortNumber>(block.modifier));
  }
  return linked;
}

std::vector<Subject> subjects_of(Session& session, const std::string& target, Purpose purpose) {
  const Device device = locate(session, target, purpose);
  const std::string name = device.name(session.names());
  std::vector<Subject> subjects;
  for (const PortNumber port : ports_meant(device)) {
    if (device.is_switch() && !subjects.empty()) {
      subjects.push_back(subjects.front());
      subjects.back().port = port;
      continue;
    }
    const auto lid = assigned_lid(device.end_port_info(port).base_lid);
    // Counters carry no GUID, so make sure that the LID leads here.
    const bool leads_elsewhere =
        lid && mgmt::SmpClient(session.engine(), *lid, fmt::format("{}, at LID {}", name, lid->value))
                       .get<wire::NodeInfo>()
                       .node_guid != device.info.node_guid;
    subjects.push_back({device.guid(), name, port, lid, leads_elsewhere});
  }
  return subjects;
}

/// A mistyped target stops the command, but one among several that is, or may be, silent does not.
std::vector<Subject> named_subjects(Session& session, const Arguments& arguments, std::vector<Problem>& problems) {
  const std::vector<std::string>& targets = arguments.words;
  const Purpose purpose = arguments.has("clear") ? Purpose::change : Purpose::read;
  std::vector<Subject> subjects;
  std::set<std::tuple<Guid, std::optional<Lid>, PortNumber>> seen;
  for (const std::string& target : targets) {
    try {
      for (Subject& subject : subjects_of(session, target, purpose)) {
        if (seen.emplace(subject.guid, subject.lid, subject.port).second) subjects.push_back(std::move(subject));
      }
    } catch (const Error& error) {
      const model::Fabric* last = session.last_fabric();
      const bool may_be_hidden = error.kind() == ErrorKind::target && last != nullptr && !last->gaps.empty();
      if ((error.kind() != ErrorKind::timeout && !may_be_hidden) || problems.size() + 1 == targets.size()) throw;
      problems.push_back({.message = error.what()});
    }
  }
  return subjects;
}

/// Traffic in columns, and the error counters that are not zero in words. For a lone port, every counter.
Record table_row(const Subject& subject, const CounterReading& reading, bool is_lone) {
  Record row{{"name", subject.name}, {"port", subject.port}};
  std::vector<std::string> errors;
  bool has_unread_errors = false;
  for (std::size_t i = 0; i < wire::counter_count; ++i) {
    const Counter& counter = wire::counters()[i];
    const auto& value = reading.values[i];
    const std::string_view key = counter.name;
    if (!value && !reading.failure && is_lone) continue;
    if (is_lone || counter.kind == Counter::Kind::data || counter.kind == Counter::Kind::wait) {
      Value& cell = row.emplace_back(Member{std::string(key), {}}).value;
      if (value) cell = value->saturated ? Value(fmt::format(">={}", value->count)) : Value(value->count);
    } else if (value && (value->saturated || (counter.kind == Counter::Kind::error && value->count > 0))) {
      errors.push_back(fmt::format("{}{}{}", key, value->saturated ? ">=" : "=", value->count));
    }
    has_unread_errors |= !value && counter.kind == Counter::Kind::error && counter.needs == 0;
  }
  if (!is_lone)
    row.push_back({"errors", has_unread_errors ? Value() : Value(errors.empty() ? "none" : join(errors, " "))});
  return row;
}

Result counters(Session& session, const Arguments& arguments) {
  if (arguments.has("clear")) session.require_writable();
  std::vector<Problem> problems;
  if (arguments.words.empty()) problems = problems_in(session.current_fabric());
  const auto subjects =
      arguments.words.empty() ? all_subjects(*session.last_fabric()) : named_subjects(session, arguments, problems);

  std::vector<CounterReading> readings;
  readings.reserve(subjects.size());
  for (const Subject& subject : subjects)
    readings.push_back(collect::plan_reading(subject.lid, subject.port, subject.is_lid_shared));
  collect::read_counters(session.engine(), readings);
  if (arguments.has("clear")) collect::clear_counters(session.engine(), readings);

  // On a large fabric, the rows take more memory than all else.
  const bool needs_rows = arguments.printed_as != Format::table;
  const bool needs_table = arguments.printed_as.value_or(Format::table) == Format::table;
  List rows;
  List table;
  bool has_any_value = false;
  std::optional<Error> first_failure;
  for (std::size_t i = 0; i < subjects.size(); ++i) {
    const Subject& subject = subjects[i];
    const CounterReading& reading = readings[i];
    has_any_value |= std::ranges::any_of(reading.values, [](const auto& value) { return value.has_value(); });
    if (reading.failure) {
      problems.push_back({subject.guid, subject.name, subject.port, reading.failure->what()});
      if (!first_failure) first_failure = Error(reading.failure->kind(), problems.back().describe());
    }
    if (needs_rows) rows.emplace_back(counter_row(subject.guid, subject.name, subject.port, reading.values));
    if (needs_table) table.emplace_back(table_row(subject, reading, subjects.size() == 1));
  }
  if (first_failure && !has_any_value) {
    fail(first_failure->kind(), "{}{}", subjects.size() > 1 ? "no port's counters could be read; " : "",
         first_failure->what());
  }
  return {std::move(rows), std::move(problems), table.size() == 1 ? table.front() : Value(std::move(table))};
}

}  // namespace

std::vector<Command> counter_commands() {
  return {
      {"counters",
       {{"TARGET", Parameter::Kind::target, Parameter::Count::any}},
       {{"clear", "", "after reading them, clear them for every user of the fabric"}},
       "Read the counters of the targets, or of every linked port",
       "They are 64-bit where the device offers that, and data is in bytes. A counter that has stuck at its maximum "
       "is listed under `saturated`, and shown as >= in a table. A table of several ports names only the errors "
       "that are not zero; dicts, JSON and CSV have every counter.",
       "ib counters leaf2 host7",
       counters}};
}

}  // namespace ibsh::commands
