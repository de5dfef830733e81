#include "commands/routes/host_pairs.h"

#include "base/text.h"
#include "commands/source.h"
#include "commands/targets.h"
#include "model/names.h"
#include "model/plans/spelling.h"

namespace ibsh::commands {
namespace {

using MatchPair = std::pair<model::Match, model::Match>;

constexpr std::size_t most_host_pairs = 64;

bool share_a_rail(const model::Node& a, const model::Node& b) {
  const auto number = model::adapter_number(adapter_name(a));
  return adapter_name(a) == adapter_name(b) || (number && number == model::adapter_number(adapter_name(b)));
}

/// Each adapter with its like at the other end. One that has none goes with all, so that none is left unjudged.
std::vector<MatchPair> pairs_by_rail(const model::Fabric& fabric, std::span<const model::Match> from,
                                     std::span<const model::Match> to) {
  const auto are_alike = [&](const model::Match& a, const model::Match& b) {
    return a.node != b.node && share_a_rail(fabric.nodes[a.node], fabric.nodes[b.node]);
  };
  const auto has_like = [&](const model::Match& one, std::span<const model::Match> others) {
    return std::ranges::any_of(others, [&](const model::Match& other) { return are_alike(one, other); });
  };
  const auto require_few = [](std::size_t count) {
    if (count > most_host_pairs)
      fail(ErrorKind::usage, "these are over {} pairs of adapters: `ib check` judges many hosts at once",
           most_host_pairs);
  };
  require_few(std::max(from.size(), to.size()));
  std::vector<MatchPair> pairs;
  for (const model::Match& a : from) {
    for (const model::Match& b : to) {
      if (are_alike(a, b) || (a.node != b.node && (!has_like(a, to) || !has_like(b, from)))) pairs.emplace_back(a, b);
    }
  }
  require_few(pairs.size());
  return pairs;
}

Result run_on_pairs(Session& session, Arguments arguments, const model::Fabric& fabric,
                    std::span<const MatchPair> pairs, Result (*run)(Session&, const Arguments&)) {
  Result all;
  List rows;
  List verdicts;
  List tables;
  for (const auto& [from, to] : pairs) {
    arguments.words = {target_by_guid(fabric.nodes[from.node].guid, from.port),
                       target_by_guid(fabric.nodes[to.node].guid, to.port)};
    Result result = run(session, arguments);
    if (const auto* hops = result.value.as<List>()) {
      for (const Value& hop : *hops) {
        Record row = *hop.as<Record>();
        row.insert(row.end(), {{"from", fabric.nodes[from.node].name}, {"to", fabric.nodes[to.node].name}});
        rows.emplace_back(std::move(row));
      }
      tables.insert(tables.end(), {result.summary.value_or(result.value), Value(result.footer)});
    } else {
      Record brief;
      for (const char* key : {"verdict", "from", "to", "reason"}) brief.push_back({key, *result.value.find(key)});
      verdicts.emplace_back(std::move(brief));
      rows.push_back(result.value);
    }
    all.has_findings |= result.has_findings;
    std::ranges::move(result.problems, std::back_inserter(all.problems));
    std::ranges::move(result.gaps_among_findings, std::back_inserter(all.gaps_among_findings));
  }
  all.value = std::move(rows);
  all.summary = Value(std::move(tables.empty() ? verdicts : tables));
  return all;
}

}  // namespace

Result run_between(Session& session, const Arguments& arguments, Result (*run)(Session&, const Arguments&)) {
  try {
    return run(session, arguments);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::ambiguous) throw;
    const auto path = arguments.option(from_option.name);
    const model::Fabric fabric = path ? load_fabric(session, *path) : session.current_fabric();
    const auto from = model::resolve_group(fabric, arguments.words[0]);
    const auto to = model::resolve_group(fabric, arguments.words[1]);
    const auto pairs = pairs_by_rail(fabric, from, to);
    if (from.size() + to.size() == 2 || pairs.empty()) throw;
    Result result = run_on_pairs(session, arguments, fabric, pairs, run);
    if (!fabric.gaps.empty())
      result.problems.push_back({.message = "part of the fabric did not answer, and may hold more of their adapters"});
    return result;
  }
}

}  // namespace ibsh::commands
