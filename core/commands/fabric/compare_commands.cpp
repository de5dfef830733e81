#include "base/text.h"
#include "commands/fabric/comparison.h"
#include "commands/history/past.h"
#include "commands/source.h"
#include "model/names.h"
#include "model/panel_names.h"
#include "model/plans/work_list.h"
#include "model/reading.h"

namespace ibsh::commands {
namespace {

Operand read_live(Session& session, const Operand& old) {
  model::Topics compared;
  for (const auto& [topic, samples] : old.content.fabric.readings) {
    if (samples->reading().change && !samples->keys().empty()) compared.insert(topic);
  }
  return {"the fabric", {read_fabric(session, compared, {readings::Depth::glance})}};
}

/// Adds the short names and labels of a change's ends, from whichever fabric knows their models.
class ChangeLabeller {
 public:
  ChangeLabeller(const Operand& before, const Operand& after) {
    for (const Operand* operand : {&before, &after}) {
      if (operand->is_plan) continue;
      for (const model::Node& node : operand->content.fabric.nodes) nodes_[node.guid] = &node;
    }
  }

  void add_keys(Record& row, const model::Change& change) const {
    add_end(row, "", change.guid, change.name, change.port);
    add_end(row, "peer_", change.peer_guid, change.peer_name, change.peer_port);
  }

 private:
  void add_end(Record& row, std::string_view prefix, std::optional<Guid> guid, const std::optional<std::string>& name,
               std::optional<PortNumber> port) const {
    const auto found = guid ? nodes_.find(*guid) : nodes_.end();
    const model::Node planned{.name = name.value_or("")};
    const model::Node* absent = name ? &planned : nullptr;
    model::add_panel_keys(row, prefix, found != nodes_.end() ? found->second : absent, port);
  }

  std::map<Guid, const model::Node*> nodes_;
};

Result to_result(const std::vector<model::Change>& changes, const ChangeLabeller& labeller) {
  const auto or_blank = [](const Value& value) { return value.is_unknown() ? Value("") : value; };
  List rows;
  List table;
  for (const model::Change& change : changes) {
    Record row{{"change", name_of(change)},     {"guid", change.guid},           {"name", change.name},
               {"port", change.port},           {"old", change.before},          {"new", change.after},
               {"peer_guid", change.peer_guid}, {"peer_name", change.peer_name}, {"peer_port", change.peer_port}};
    labeller.add_keys(row, change);
    rows.emplace_back(std::move(row));
    const bool is_of_rate =
        change.kind == model::Change::Kind::link_degraded || change.kind == model::Change::Kind::link_improved;
    std::string place = change.port.value_or(0) != 0 ? fmt::format("{}/{}", change.name, *change.port) : change.name;
    if (is_of_rate) place += fmt::format(" - {}/{}", *change.peer_name, *change.peer_port);
    table.emplace_back(Record{{"change", name_of(change)},
                              {"at", place},
                              {"old", or_blank(change.before)},
                              {"new", or_blank(change.after)},
                              {"guid", or_blank(change.guid)}});
  }
  return {.value = std::move(rows), .summary = Value(std::move(table)), .has_findings = !changes.empty()};
}

/// Alone, -at is the old fabric; beside a file, it takes the live one's place.
std::pair<Operand, Operand> operands_in(Session& session, const Arguments& arguments) {
  const std::size_t count = arguments.words.size() + (arguments.has(at_option.name) ? 1 : 0);
  if (count == 0 || count > 2)
    fail(ErrorKind::usage, "`ib diff` needs OLD, OLD and NEW, -at TIME, or OLD and -at TIME");
  const auto operand = [&](std::size_t place) {
    return place < arguments.words.size() ? load_operand(session, arguments.words[place])
                                          : Operand{"the history", {fabric_for(session, arguments)}};
  };
  Operand before = operand(0);
  Operand after = count > 1 ? operand(1) : read_live(session, before);
  return {std::move(before), std::move(after)};
}

Result diff(Session& session, const Arguments& arguments) {
  auto [before, after] = operands_in(session, arguments);
  Comparison comparison = compare_operands(before, after, arguments.has("plan"), arguments);
  Result result = to_result(comparison.differences.changes, {before, after});
  result.problems = std::move(comparison.problems);
  result.footer = comparison.caveats;
  if (!result.has_findings) {
    result.summary = result.problems.empty() ? "no differences" : "no differences in what could be read";
  } else if (before.sheet && !after.sheet) {
    result.footer = trim(result.footer + " `ib worklist` says what to do about each.");
  }
  return result;
}

Result list_work(Session& session, const Arguments& arguments) {
  Operand plan = load_operand(session, arguments.words[0]);
  Operand actual{printable(arguments.option(from_option.name).value_or("the fabric")),
                 {fabric_for(session, arguments, {})}};
  Comparison comparison = compare_operands(plan, actual, true, arguments);
  const auto actions = model::work_list(plan.content, actual.content.fabric);
  Result result{.value = model::work_rows(plan.content, actions),
                .problems = std::move(comparison.problems),
                .has_findings = !actions.empty(),
                .footer = comparison.caveats};
  List table;
  const bool has_racks = std::ranges::any_of(plan.content.rows, [](const auto& row) { return !row.rack.empty(); });
  for (const model::Action& action : actions) {
    const model::SheetRow row = action.rows.empty() ? model::SheetRow() : *action.rows.front();
    Record cells{{"line", action.rows.empty() ? Value("") : Value(row.line)}, {"task", action.task}};
    if (has_racks) cells.insert(cells.begin(), {"rack", trim(row.rack + ' ' + row.unit)});
    table.emplace_back(std::move(cells));
  }
  const char* nothing = result.problems.empty() ? "nothing to do" : "nothing to do in what could be read";
  result.summary = actions.empty() ? Value(nothing) : Value(std::move(table));
  return result;
}

}  // namespace

std::vector<Command> compare_commands() {
  return {
      {"diff",
       {{"OLD", Parameter::Kind::text, Parameter::Count::optional},
        {"NEW", Parameter::Kind::text, Parameter::Count::optional}},
       {{"plan", "", "take OLD as a cabling plan: go by its names, and ignore its GUIDs, LIDs and firmware"},
        whole_option,
        at_option},
       "List what changed between two fabrics, or where one departs from its plan",
       "Each is a snapshot, a topology file, or a sheet in .csv, .tsv or .ndt; without NEW it is the live fabric. With "
       "-at, the history is OLD, or beside a file NEW. A "
       "sheet, and a topology file without GUIDs, are always plans, and a plan of a part judges that part. Each change "
       "shows once. What could not be read is a problem, not a change, and counters are no change.",
       "ib export before.net; ib sim pull leaf1/6; lindex [ib diff before.net] 0",
       diff},
      {"worklist",
       {{"PLAN"}},
       {whole_option, from_option},
       "List what the crew must do to make the cabling match a plan",
       "PLAN is what `ib diff -plan` takes. There is a row for each action, sorted by rack, and two swapped cables are "
       "one. With -format csv the rows carry the sheet's own columns. `ib report -plan` puts the list on a page.",
       "ib export plan.net; ib sim pull leaf1/6; lindex [ib worklist plan.net] 0",
       list_work}};
}

}  // namespace ibsh::commands
