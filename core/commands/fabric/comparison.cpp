#include "commands/fabric/comparison.h"

#include <filesystem>

#include "base/text.h"
#include "commands/source.h"
#include "model/files/fabric_file.h"
#include "model/files/topology.h"
#include "model/plans/fitting.h"
#include "model/reading.h"

namespace ibsh::commands {
namespace {

using model::Fabric;

bool is_sheet(const std::string& path) {
  const std::string suffix = lowercase(std::filesystem::path(path).extension().string());
  return suffix == ".csv" || suffix == ".tsv" || suffix == ".ndt";
}

/// What a sheet's reader warns of is a part of the plan that goes unchecked.
struct UncheckedParts : Monitor {
  std::vector<Problem> problems;
  void warn(std::string_view message) override { problems.push_back({.message = std::string(message)}); }
};

/// Returns the caveats.
std::string treat_as_plan(Operand& operand, const Fabric& actual, model::Extent extent, Monitor& monitor) {
  model::Plan& plan = operand.content;
  if (operand.sheet) plan = model::read_plan(*operand.sheet, actual, monitor);
  model::fit_plan(plan, actual, extent);
  operand.is_plan = true;
  std::vector<std::string> caveats;
  if (plan.unjudged_cables > 0) {
    caveats.push_back(fmt::format("The plan is of a part of the fabric. Not judged: {} outside it, which -whole lists.",
                                  counted(plan.unjudged_cables, "cable")));
  }
  if (plan.nameless_nodes > 0) {
    caveats.push_back(fmt::format("Known only by their places, for want of names of their own: {}.",
                                  counted(plan.nameless_nodes, "node")));
  }
  return join(caveats, " ");
}

void add_problems(std::vector<Problem>& problems, const Operand& operand, const Operand& other,
                  const model::Unseen& unseen) {
  const Fabric& fabric = operand.content.fabric;
  // A plan demands its rates, whereas another reading only happens to know them.
  const auto rates = other.is_plan ? std::span(unseen.rates) : std::span<const std::string>();
  const auto add = [&](model::PortRef at, std::string_view what) {
    const model::Node& node = fabric.nodes[at.node];
    problems.push_back({node.guid, node.name, at.port, fmt::format("in {}: {}", operand.title, what)});
  };
  // What did not answer outside the planned part is no matter.
  const bool is_all_seen = unseen.nodes.empty() && unseen.cables.empty();
  for (const model::Gap& gap : fabric.gaps) {
    if (other.content.unjudged_cables == 0 || !is_all_seen) add(gap.at, gap.what);
  }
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

}  // namespace

Operand load_operand(Session& session, const std::string& path) {
  if (is_sheet(path)) return {.title = printable(path), .sheet = TextFile::read(path), .has_guids = false};
  Operand operand{printable(path), {load_fabric(session, path)}};
  // A pipe cannot be read twice.
  if (operand.content.fabric.topics.empty() && std::filesystem::is_regular_file(path))
    operand.has_guids = model::states_guids(TextFile::read(path, model::most_mebibytes_of_a_fabric));
  return operand;
}

Comparison compare_operands(Operand& before, Operand& after, bool is_plan, const Arguments& arguments) {
  Comparison out;
  UncheckedParts unchecked;
  // Between two plans, what one leaves out is a difference.
  const bool is_whole = arguments.has(whole_option.name) || (before.sheet && after.sheet);
  const model::Extent extent = is_whole ? model::Extent::whole : model::Extent::inferred;
  if (before.sheet && after.sheet) after.content = model::read_plan(*after.sheet, {}, unchecked);
  if (!before.sheet && (after.sheet || (before.has_guids && !after.has_guids && !is_plan))) {
    out.caveats = treat_as_plan(after, before.content.fabric, extent, unchecked);
  } else if (!before.has_guids || is_plan) {
    out.caveats = treat_as_plan(before, after.content.fabric, extent, unchecked);
  }
  out.differences = model::compare(before.content.fabric, after.content.fabric);
  out.problems = std::move(unchecked.problems);
  add_problems(out.problems, before, after, out.differences.unread_before);
  add_problems(out.problems, after, before, out.differences.unread_after);
  return out;
}

}  // namespace ibsh::commands
