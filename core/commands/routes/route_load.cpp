#include "commands/routes/route_load.h"

#include <numeric>

#include "base/text.h"
#include "checks/family.h"
#include "commands/routes/route_source.h"
#include "diagnosis/outage_summary.h"
#include "model/shape/tiers.h"
#include "routing/audit.h"
#include "routing/table_changes.h"
#include "routing/tier_load.h"

namespace ibsh::commands {
namespace {

using model::Fabric;
using model::PortRef;
using model::Topic;

/// The ways from switch to switch, the busiest first, by the tiers that they join.
class LoadReport {
 public:
  LoadReport(const Fabric& fabric, const std::vector<unsigned>& tiers)
      : graph_(fabric),
        load_(measure_load(graph_, readings::routes_adaptively(fabric).value_or(false))),
        ways_(ways_by_load(graph_, load_, tiers)) {}

  const routing::SwitchGraph& graph() const { return graph_; }
  const routing::Load& load() const { return load_; }

  List tier_rows() const {
    List rows;
    for (const auto& [tiers, counts] : counts_by_step(ways_)) {
      rows.emplace_back(
          Record{{"tier", name(tiers)},
                 {"links", counts.size()},
                 {"least", counts.back()},
                 {"mean", (std::reduce(counts.begin(), counts.end()) + (counts.size() / 2)) / counts.size()},
                 {"most", counts.front()}});
    }
    return rows;
  }

  List histogram_rows(bool with_bars) const {
    constexpr std::size_t longest_bar = 40;
    List rows;
    for (const auto& [tiers, counts] : counts_by_step(ways_)) {
      for (const routing::RouteCounts& bin : routing::histogram_of(counts)) {
        Record row{{"tier", name(tiers)}, {"least", bin.back()}, {"most", bin.front()}, {"links", bin.size()}};
        if (with_bars)
          row.push_back({"share", std::string((((bin.size() * longest_bar) - 1) / counts.size()) + 1, '#')});
        rows.emplace_back(std::move(row));
      }
    }
    return rows;
  }

  List link_rows(std::size_t most, bool with_guids) const {
    const Fabric& fabric = graph_.fabric();
    List rows;
    for (const routing::LoadedWay& way : std::span(ways_).first(std::min(most, ways_.size()))) {
      Record row;
      const PortRef at = graph_.port_of(way.channel);
      for (const auto& [prefix, end] : {std::pair<std::string, PortRef>("", at), {"peer_", *fabric.port(at).peer}}) {
        if (with_guids) row.push_back({prefix + "guid", fabric.nodes[end.node].guid});
        row.insert(row.end(), {{prefix + "name", fabric.nodes[end.node].name}, {prefix + "port", end.port}});
      }
      row.insert(row.end(), {{"tier", name(way.step)}, {"routes", way.routes}, {"lids", load_.lids[way.channel]}});
      rows.emplace_back(std::move(row));
    }
    return rows;
  }

  std::uint64_t most() const { return ways_.empty() ? 0 : ways_.front().routes; }

 private:
  static std::string name(routing::TierStep tiers) { return fmt::format("{}>{}", tiers.first, tiers.second); }

  routing::SwitchGraph graph_;
  routing::Load load_;
  std::vector<routing::LoadedWay> ways_;
};

constexpr std::size_t worst_links = 10;
constexpr std::string_view spread_note = "the load is that of sharing each route evenly among all shortest paths";

}  // namespace

Result show_load(Session& session, const Arguments& arguments) {
  const Fabric fabric = routed_fabric(session, arguments, {Topic::routes, readings::AdaptiveRouting::topic});
  const LoadReport report(fabric, model::tiers_of(fabric));
  const routing::Load& load = report.load();
  Result result{Record{{"routes", load.delivered},
                       {"tiers", report.tier_rows()},
                       {"histogram", report.histogram_rows(false)},
                       {"links", report.link_rows(std::numeric_limits<std::size_t>::max(), true)}},
                problems_in(fabric),
                Record{{"routes", load.delivered},
                       {"tiers", report.tier_rows()},
                       {"histogram", report.histogram_rows(true)},
                       {"busiest", report.link_rows(worst_links, false)}}};
  result.footer = adaptive_note(fabric, spread_note);
  if (load.broken + load.unknown > 0) {
    result.problems.push_back(
        {.message = fmt::format("not counted: {} that do not arrive, and {} unknown. See `ib routes verify`",
                                counted(load.broken, "route"), load.unknown)});
  }
  if (const std::vector<std::string> others = unjudged_in(report.graph()); !others.empty()) {
    result.problems.push_back(
        {.message = fmt::format("not counted: the routes of {} without a LID of their own or an Active link: {}",
                                counted(others.size(), "port"), checks::some_of(others))});
  }
  return result;
}

Result show_whatif(Session& session, const Arguments& arguments) {
  if (!arguments.has("down"))
    fail(ErrorKind::usage, "say what happens to the targets: ib routes whatif -down TARGET...");
  check_output(session, arguments);
  const routing::MinHopOptions options = min_hop_options(arguments);
  const Fabric fabric =
      routed_fabric(session, arguments, {Topic::routes, Topic::managers, readings::AdaptiveRouting::topic});
  const routing::Outage outage = predict_outage(fabric, routing::losses_for(fabric, arguments.words), options,
                                                readings::routes_adaptively(fabric).value_or(false));
  write_table_file(session, arguments, outage.after);

  const LoadReport after(outage.after, model::tiers_of(fabric));
  const std::vector<std::string> cut_off = diagnosis::labels_of(fabric, outage.cut_off);
  Record record{{"cut_off", List(cut_off.begin(), cut_off.end())},
                {"sm_cut_off", outage.cuts_off_sm},
                {"routes", outage.routes},
                {"lost_routes", outage.lost_routes},
                {"changed_entries", routing::changed_entries(fabric, outage.after)},
                {"credit_loop", !audit_routes(routing::SwitchGraph(outage.after), false).credit_loop.empty()},
                {"most_before", outage.most_routes},
                {"most_after", after.most()},
                {"tiers", after.tier_rows()}};
  if (outage.routes_at_risk) record.insert(record.end() - 1, {"routes_at_risk", *outage.routes_at_risk});
  const bool lacks_sm = checks::lacks_sm(fabric);
  Result result{.problems = problems_in(fabric),
                .has_findings = !cut_off.empty() || !outage.blind_ports.empty() || outage.cuts_off_sm ||
                                (lacks_sm && outage.lost_routes > 0)};
  record.push_back({"busiest", after.link_rows(worst_links / 2, false)});
  result.summary = record;
  record.back().value = after.link_rows(worst_links, true);
  result.value = std::move(record);
  result.footer = fmt::format("In short: {}.\n{} is as min-hop routes it; other engines may differ.",
                              diagnosis::verdict_on(fabric, outage),
                              lacks_sm ? "The load afterwards needs an SM, and" : "What follows the sweep");
  add_line(result.footer, adaptive_note(fabric, spread_note));
  return result;
}

}  // namespace ibsh::commands
