#include "commands/routes/route_load.h"

#include <numeric>

#include "base/text.h"
#include "checks/family.h"
#include "commands/routes/outage_preview.h"
#include "commands/routes/route_source.h"
#include "report/tiers.h"
#include "routing/audit.h"
#include "routing/load.h"

namespace ibsh::commands {
namespace {

using model::Fabric;
using model::PortRef;
using model::Topic;
using routing::Channel;

/// The ways from switch to switch, the busiest first, by the tiers that they join.
class LoadReport {
 public:
  LoadReport(const Fabric& fabric, const std::vector<unsigned>& tiers) : graph_(fabric), load_(measure_load(graph_)) {
    for (Channel channel = 0; channel < graph_.channel_count(); ++channel) {
      const routing::Exit& exit = graph_.exit_at(channel);
      if (exit.next == routing::no_switch || exit.passage != routing::Passage::open) continue;
      ways_.push_back(
          {channel, {tiers[graph_.port_of(channel).node], tiers[graph_.id(exit.next)]}, load_.routes[channel]});
    }
    std::ranges::stable_sort(ways_, std::greater(), &Way::routes);
  }

  const routing::SwitchGraph& graph() const { return graph_; }
  const routing::Load& load() const { return load_; }

  List tier_rows() const {
    List rows;
    for (const auto& [tiers, counts] : by_tier()) {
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
    constexpr std::uint64_t most_bins = 8;
    constexpr std::size_t longest_bar = 40;
    List rows;
    for (const auto& [tiers, counts] : by_tier()) {
      const std::uint64_t width = ((counts.front() - counts.back()) / most_bins) + 1;
      std::map<std::uint64_t, std::vector<std::uint64_t>> bins;
      for (const std::uint64_t count : counts) bins[(count - counts.back()) / width].push_back(count);
      for (const auto& [place, bin] : bins) {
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
    for (const Way& way : std::span(ways_).first(std::min(most, ways_.size()))) {
      Record row;
      const PortRef at = graph_.port_of(way.channel);
      for (const auto& [prefix, end] : {std::pair<std::string, PortRef>("", at), {"peer_", *fabric.port(at).peer}}) {
        if (with_guids) row.push_back({prefix + "guid", fabric.nodes[end.node].guid});
        row.insert(row.end(), {{prefix + "name", fabric.nodes[end.node].name}, {prefix + "port", end.port}});
      }
      row.insert(row.end(), {{"tier", name(way.tiers)}, {"routes", way.routes}, {"lids", load_.lids[way.channel]}});
      rows.emplace_back(std::move(row));
    }
    return rows;
  }

  std::uint64_t most() const { return ways_.empty() ? 0 : ways_.front().routes; }

 private:
  using Tiers = std::pair<unsigned, unsigned>;
  struct Way {
    Channel channel;
    Tiers tiers;
    std::uint64_t routes;
  };

  static std::string name(Tiers tiers) { return fmt::format("{}>{}", tiers.first, tiers.second); }

  std::map<Tiers, std::vector<std::uint64_t>> by_tier() const {
    std::map<Tiers, std::vector<std::uint64_t>> counts;
    for (const Way& way : ways_) counts[way.tiers].push_back(way.routes);
    return counts;
  }

  routing::SwitchGraph graph_;
  routing::Load load_;
  std::vector<Way> ways_;
};

constexpr std::size_t worst_links = 10;

std::vector<model::Match> matches_for(const Fabric& fabric, std::span<const std::string> words) {
  std::vector<model::Match> matches;
  for (const std::string& word : words) {
    const model::Target target = model::Target::parse(word);
    require_unmistakable(fabric, target);
    model::Match& match = matches.emplace_back(resolve(fabric, target));
    if (match.port == 0) match.port.reset();
    if (match.port && std::ranges::count(fabric.nodes[match.node].linked_ports(), *match.port) == 0)
      fail(ErrorKind::target, "{} has no link to lose", fabric.label({match.node, *match.port}));
  }
  return matches;
}

std::uint64_t changed_entries(const Fabric& before, const Fabric& after) {
  std::uint64_t count = 0;
  for (model::NodeId id = 0; id < before.nodes.size(); ++id) {
    const model::Forwarding& old = tables_of(before.nodes[id]);
    const model::Lft& lft = tables_of(after.nodes[id]).lft;
    for (std::size_t lid = 0; lid < std::min(lft.size(), old.lft.size()); ++lid)
      count += lft[lid] != wire::no_route && lft[lid] != old.lft[lid] && old.knows(static_cast<std::uint16_t>(lid))
                   ? 1U
                   : 0U;
  }
  return count;
}

}  // namespace

Result show_load(Session& session, const Arguments& arguments) {
  const Fabric fabric = routed_fabric(session, arguments, {Topic::routes});
  const LoadReport report(fabric, report::tiers_of(fabric));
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
  const Fabric fabric = routed_fabric(session, arguments, {Topic::routes, Topic::managers});
  const routing::Outage outage = predict_outage(fabric, matches_for(fabric, arguments.words), options);
  if (const auto path = arguments.option(output_option.name)) write_table_file(session, *path, outage.after, false);

  const LoadReport after(outage.after, report::tiers_of(fabric));
  const std::vector<std::string> cut_off = labels_of(fabric, outage.cut_off);
  Record record{{"cut_off", List(cut_off.begin(), cut_off.end())},
                {"sm_cut_off", outage.cuts_off_sm},
                {"routes", outage.routes},
                {"lost_routes", outage.lost_routes},
                {"changed_entries", changed_entries(fabric, outage.after)},
                {"credit_loop", !audit_routes(routing::SwitchGraph(outage.after), false).credit_loop.empty()},
                {"most_before", outage.most_routes},
                {"most_after", after.most()},
                {"tiers", after.tier_rows()}};
  const bool lacks_sm = checks::lacks_sm(fabric);
  Result result{.problems = problems_in(fabric),
                .has_findings = !cut_off.empty() || !outage.blind_ports.empty() || outage.cuts_off_sm ||
                                (lacks_sm && outage.lost_routes > 0)};
  record.push_back({"busiest", after.link_rows(worst_links / 2, false)});
  result.summary = record;
  record.back().value = after.link_rows(worst_links, true);
  result.value = std::move(record);
  result.footer =
      fmt::format("In short: {}.\n{} is as min-hop routes it; other engines may differ.", verdict_on(fabric, outage),
                  lacks_sm ? "The load afterwards needs an SM, and" : "What follows the sweep");
  return result;
}

}  // namespace ibsh::commands
