#include "base/text.h"
#include "collect/clear_counters.h"
#include "commands/source.h"
#include "commands/survey.h"
#include "readings/counters.h"

namespace ibsh::commands {
namespace {

using readings::Counters;

/// Traffic in columns, and the error counters that are not zero in words. For a lone port, every counter.
Record counter_summary(const std::string& name, PortNumber port, const readings::CounterValues& values, bool is_lone,
                       bool has_failed) {
  using Kind = wire::Counter::Kind;
  Record row{{"name", name}, {"port", port}};
  std::vector<std::string> errors;
  bool has_unread_errors = false;
  for (std::size_t i = 0; i < wire::counter_count; ++i) {
    const wire::Counter& counter = wire::counters()[i];
    const auto value = values[i];
    if (!value && !has_failed && is_lone) continue;
    if (is_lone || counter.kind == Kind::data || counter.kind == Kind::wait) {
      row.push_back({std::string(counter.name), from_count(value)});
    } else if (value && (value->saturated || (counter.kind == Kind::error && value->count > 0))) {
      errors.push_back(fmt::format("{}{}{}", counter.name, value->saturated ? ">=" : "=", value->count));
    }
    has_unread_errors |= !value && counter.kind == Kind::error && counter.needs == 0;
  }
  if (!is_lone)
    row.push_back({"errors", has_unread_errors ? Value() : Value(errors.empty() ? "none" : join(errors, " "))});
  return row;
}

Result counters(Session& session, const Arguments& arguments) {
  const bool clears = arguments.has("clear");
  if (clears && arguments.has(from_option.name)) fail(ErrorKind::usage, "-clear does not go with -from");
  if (arguments.has("all") && !arguments.words.empty()) fail(ErrorKind::usage, "give either targets or -all");
  if (clears) session.require_writable();
  // A script's list of targets may have come out empty.
  if (clears && arguments.words.empty() && !arguments.has("all"))
    fail(ErrorKind::usage, "-clear needs a target, or -all for every port of the fabric");
  if (clears && arguments.words.empty()) session.command_sweep();
  Survey surveyed =
      survey(session, arguments, arguments.words, {Counters::topic}, {clears ? Purpose::change : Purpose::read});
  const model::Fabric& fabric = surveyed.fabric;
  const model::Samples& samples = *samples_of(fabric, Counters::topic);
  if (samples.keys().empty() && !surveyed.ports.empty()) fail_survey(surveyed, "port's counters");
  if (clears) collect::clear_counters(session.engine(), surveyed.fabric, surveyed.ports);

  // On a large fabric, the rows take more memory than all else.
  const bool needs_rows = arguments.printed_as != Format::table;
  const bool needs_table = arguments.printed_as.value_or(Format::table) == Format::table;
  const model::Coverage coverage(fabric, Counters::topic);
  List rows;
  List table;
  for (const model::PortRef at : surveyed.ports) {
    const auto* read = model::row_at<Counters>(fabric, at);
    if (needs_rows) rows.emplace_back(to_record(fabric, samples.reading(), at, read));
    if (!needs_table) continue;
    table.emplace_back(counter_summary(fabric.nodes[at.node].name, at.port,
                                       read != nullptr ? read->values : readings::CounterValues(),
                                       surveyed.ports.size() == 1, coverage.failure_at(at) != nullptr));
  }
  return {std::move(rows), problems_of(surveyed), table.size() == 1 ? table.front() : Value(std::move(table))};
}

}  // namespace

std::vector<Command> counter_commands() {
  return {
      {"counters",
       {{"TARGET", Parameter::Kind::target, Parameter::Count::any}},
       {{"clear", "", "after reading them, clear them for every user of the fabric"},
        {"all", "", "every linked port: without a target, -clear needs this"},
        from_option},
       "Read the counters of the targets, or of every linked port",
       "They are 64-bit where the device offers that, and data is in bytes. A counter that has stuck at its maximum "
       "is listed under `saturated`, and shown as >= in a table. A table of several ports names only the errors "
       "that are not zero; dicts, JSON and CSV have every counter.",
       "ib counters leaf2 host7",
       counters}};
}

}  // namespace ibsh::commands
