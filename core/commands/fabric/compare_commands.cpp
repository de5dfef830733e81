#include <filesystem>

#include "base/text.h"
#include "commands/source.h"
#include "model/diff.h"
#include "model/files/fabric_file.h"
#include "model/files/topology.h"
#include "model/plan.h"
#include "model/reading.h"

namespace ibsh::commands {
namespace {

using model::Fabric;

bool is_sheet(const std::string& path) {
  const std::string suffix = lowercase(std::filesystem::path(path).extension().string());
  return suffix == ".csv" || suffix == ".tsv";
}

/// One of the two things compared.
struct Operand {
  std::string title;
  Fabric fabric;
  std::optional<TextFile> sheet;  ///< it becomes a fabric only once the other is known
  bool has_guids = true;
  bool is_plan = false;
};

/// What a sheet's reader warns of is a part of the plan that goes unchecked.
struct UncheckedParts : Monitor {
  std::vector<Problem> problems;
  void warn(std::string_view message) override { problems.push_back({.message = std::string(message)}); }
};

Operand load(Session& session, const std::string& path) {
  if (is_sheet(path)) return {.title = printable(path), .sheet = TextFile::read(path), .has_guids = false};
  Operand operand{printable(path), load_fabric(session, path)};
  // A pipe cannot be read twice.
  if (operand.fabric.topics.empty() && std::filesystem::is_regular_file(path))
    operand.has_guids = model::states_guids(TextFile::read(path, model::most_mebibytes_of_a_fabric));
  return operand;
}

Operand read_live(Session& session, const Operand& old) {
  model::Topics compared;
  for (const auto& [topic, samples] : old.fabric.readings) {
    if (samples->reading().change && !samples->keys().empty()) compared.insert(topic);
  }
  return {"the fabric", read_fabric(session, compared, {readings::Depth::glance})};
}

void treat_as_plan(Operand& plan, const Operand& actual, Monitor& monitor) {
  if (plan.sheet) plan.fabric = model::read_plan(*plan.sheet, actual.fabric, monitor);
  model::adopt_identities(plan.fabric, actual.fabric);
  plan.is_plan = true;
}

void add_problems(std::vector<Problem>& problems, const Operand& operand, const Operand& other,
                  const model::Unseen& unseen) {
  const Fabric& fabric = operand.fabric;
  // A plan demands its rates, whereas another reading only happens to know them.
  const auto rates = other.is_plan ? std::span(unseen.rates) : std::span<const std::string>();
  const auto add = [&](model::PortRef at, std::string_view what) {
    const model::Node& node = fabric.nodes[at.node];
    problems.push_back({node.guid, node.name, at.port, fmt::format("in {}: {}", operand.title, what)});
  };
  for (const model::Gap& gap : fabric.gaps) add(gap.at, gap.what);
  for (const model::Unread& unread : fabric.unread) {
    const model::Samples* samples = samples_of(fabric, unread.topic);
    if (samples != nullptr && samples->reading().change) add(unread.at, unread.why);
  }
  std::vector<std::pair<std::span<const std::string>, std::string_view>> lists{
      {unseen.nodes, "node"}, {unseen.cables, "cable"}, {rates, "rate"}};
  for (const auto& [noun, names] : unseen.readings) lists.emplace_back(names, noun);
  for (const auto& [names, noun] : lists) {
    constexpr std::size_t most_named = 8;
    if (names.empty()) continue;
    problems.push_back(
        {.message = fmt::format("{} could not be seen in {}, and so not compared: {}{}", counted(names.size(), noun),
                                operand.title, join(names.first(std::min(names.size(), most_named)), ", "),
                                names.size() > most_named ? ", ..." : "")});
  }
}

Result to_result(const std::vector<model::Change>& changes) {
  const auto or_blank = [](const Value& value) { return value.is_unknown() ? Value("") : value; };
  List rows;
  List table;
  for (const model::Change& change : changes) {
    rows.emplace_back(Record{{"change", name_of(change)},
                             {"guid", change.guid},
                             {"name", change.name},
                             {"port", change.port},
                             {"old", change.before},
                             {"new", change.after},
                             {"peer_guid", change.peer_guid},
                             {"peer_name", change.peer_name},
                             {"peer_port", change.peer_port}});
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

Result diff(Session& session, const Arguments& arguments) {
  Operand before = load(session, arguments.words[0]);
  Operand after = arguments.words.size() > 1 ? load(session, arguments.words[1]) : read_live(session, before);
  UncheckedParts unchecked;
  if (before.sheet && after.sheet) after.fabric = model::read_plan(*after.sheet, {}, unchecked);
  if (!before.sheet && (after.sheet || (before.has_guids && !after.has_guids))) {
    treat_as_plan(after, before, unchecked);
  } else if (!before.has_guids || arguments.has("plan")) {
    treat_as_plan(before, after, unchecked);
  }

  const model::Differences differences = model::compare(before.fabric, after.fabric);
  Result result = to_result(differences.changes);
  result.problems = std::move(unchecked.problems);
  add_problems(result.problems, before, after, differences.unread_before);
  add_problems(result.problems, after, before, differences.unread_after);
  if (differences.changes.empty())
    result.summary = result.problems.empty() ? "no differences" : "no differences in what could be read";
  return result;
}

}  // namespace

std::vector<Command> compare_commands() {
  return {
      {"diff",
       {{"OLD"}, {"NEW", Parameter::Kind::text, Parameter::Count::optional}},
       {{"plan", "", "take OLD as a cabling plan: go by its names, and ignore its GUIDs, LIDs and firmware"}},
       "List what changed between two fabrics, or where one departs from its plan",
       "Each is a snapshot, a topology file or a spreadsheet's .csv; without NEW it is the live fabric. A CSV, and a "
       "topology file without GUIDs, are always plans. Each change shows once. What could not be read is a problem, "
       "not a change, and counters are no change.",
       "ib export before.net; ib sim pull leaf1/6; lindex [ib diff before.net] 0",
       diff}};
}

}  // namespace ibsh::commands
