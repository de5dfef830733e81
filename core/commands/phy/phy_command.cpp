#include "base/text.h"
#include "checks/ber.h"
#include "commands/phy/examine.h"
#include "commands/source.h"
#include "commands/survey.h"
#include "model/target.h"
#include "model/traits.h"
#include "readings/link_down.h"
#include "readings/link_state.h"
#include "readings/module.h"

namespace ibsh::commands {
namespace {

using model::PortRef;
using readings::BitErrors;
using readings::LinkDown;
using readings::LinkState;

/// Worst first.
enum class PhyState : std::uint8_t { error, warning, down, unknown, ok, not_examined };

std::string_view to_string(PhyState state) {
  constexpr std::array<std::string_view, 6> names{"error", "warning", "down", "unknown", "ok", "not_examined"};
  return names.at(static_cast<std::size_t>(state));
}

struct PhyRow {
  PortRef at;
  PhyState state;
  std::optional<checks::BerJudgement> judged;
};

bool is_linked(const model::Port& port) { return port.peer || (port.info && has_link(*port.info)); }

void add_cabled_ports(Survey& chosen, model::NodeId id) {
  const model::Node& node = chosen.fabric.nodes[id];
  if (is_aggregation_node(node)) return;
  for (unsigned number = 1; number <= node.port_count(); ++number) {
    const model::Port& port = node.ports[number];
    if ((node.is_switch() || is_linked(port)) &&
        !(port.peer && is_aggregation_node(chosen.fabric.nodes[port.peer->node])))
      chosen.ports.push_back({id, static_cast<PortNumber>(number)});
  }
}

void choose_ports(Survey& chosen, std::span<const std::string> targets) {
  const model::Fabric& fabric = chosen.fabric;
  chosen.are_named = !targets.empty();
  std::vector<model::Match> matches;
  for (const std::string& target : targets)
    std::ranges::copy(model::resolve_all(fabric, target), std::back_inserter(matches));
  if (targets.empty()) {
    for (const model::NodeId id : fabric.nodes_in_order()) matches.push_back({id});
    for (const model::Gap& gap : fabric.gaps)
      chosen.problems.push_back(
          {fabric.nodes[gap.at.node].guid, fabric.nodes[gap.at.node].name, gap.at.port, gap.what});
  }
  std::set<model::NodeId> nodes;
  for (const auto& [id, port] : matches) {
    if (port == 0)
      fail(ErrorKind::target, "port 0 of {} is the switch itself, and has no cable", fabric.nodes[id].name);
    if (nodes.insert(id).second && !is_aggregation_node(fabric.nodes[id])) chosen.nodes.push_back(id);
    if (port) {
      chosen.named_ports.insert(chosen.ports.emplace_back(PortRef{id, *port}));
    } else {
      add_cabled_ports(chosen, id);
    }
  }
  std::set<PortRef> seen;
  std::erase_if(chosen.ports, [&](PortRef at) { return !seen.insert(at).second; });
}

/// Returns the first reading of the bit errors, if there are two.
std::optional<model::Fabric> read_ports(Session& session, Survey& chosen,
                                        std::optional<std::chrono::milliseconds> interval) {
  std::set<PortRef> linked;
  std::set<PortRef> down;
  for (const PortRef at : chosen.ports) (is_linked(chosen.fabric.port(at)) ? linked : down).insert(at);
  const readings::Detail glance{readings::Depth::glance};
  examine_ports(session, chosen.fabric, linked,
                {BitErrors::topic, LinkState::topic, LinkDown::topic, readings::Module::topic}, glance);
  examine_ports(session, chosen.fabric, down, {LinkDown::topic}, glance);
  if (!interval) return std::nullopt;
  model::Fabric before;
  before.readings = chosen.fabric.readings;
  session.pause(*interval);
  examine_ports(session, chosen.fabric, linked, {BitErrors::topic, LinkDown::topic}, glance);
  return before;
}

std::vector<PhyRow> judge_ports(const Survey& chosen, const checks::Options& options) {
  const model::Fabric& fabric = chosen.fabric;
  const model::Coverage coverage(fabric, BitErrors::topic);
  std::vector<PhyRow> rows;
  for (const PortRef at : chosen.ports) {
    PhyRow row{at, PhyState::unknown, checks::judge_ber(fabric, options, at)};
    if (!is_linked(fabric.port(at))) {
      const auto* downs = model::row_at<LinkDown>(fabric, at);
      if (!chosen.named_ports.contains(at) && (downs == nullptr || explain(*downs).empty())) continue;
      row.state = PhyState::down;
    } else if (row.judged && row.judged->severity) {
      row.state = row.judged->severity == checks::Severity::error ? PhyState::error : PhyState::warning;
    } else if (row.judged && row.judged->rates.at(static_cast<std::size_t>(checks::BerKind::effective))) {
      row.state = PhyState::ok;
    } else if (coverage.status_of(at) == model::Status::unsupported) {
      row.state = PhyState::not_examined;
    }
    rows.push_back(std::move(row));
  }
  std::ranges::stable_sort(
      rows, {}, [](const PhyRow& row) { return std::pair(row.state, row.judged ? -row.judged->excess : 0); });
  return rows;
}

/// The whole row, and the one for a table.
std::pair<Record, Record> phy_records(const model::Fabric& fabric, const PhyRow& row) {
  const auto* state = model::row_at<LinkState>(fabric, row.at);
  const auto* found = model::row_at<LinkDown>(fabric, row.at);
  static const LinkDown unknown{};
  const LinkDown& downs = found != nullptr ? *found : unknown;
  const auto* errors = model::row_at<BitErrors>(fabric, row.at);
  const auto since_clear = errors != nullptr ? errors->seconds : downs.seconds;
  const Value fec = state != nullptr ? name_of(state->fec) : Value();
  Record whole = ends_record(fabric, row.at);
  whole.insert(whole.end(), {{"state", to_string(row.state)}, {"fec", fec}});
  Record brief{{"at", fabric.label(row.at)}, {"verdict", to_string(row.state)}, {"fec", fec}};
  List bounds;
  for (std::size_t kind = 0; kind < checks::ber_names.size(); ++kind) {
    const std::string name(checks::ber_names.at(kind));
    const readings::Ber* ber = row.judged && row.judged->rates.at(kind) ? &*row.judged->rates.at(kind) : nullptr;
    whole.push_back({name, ber != nullptr ? Value(ber->rate) : Value()});
    brief.push_back({name.substr(0, name.find('_')),
                     ber != nullptr ? Value((ber->is_bound() ? "<" : "") + checks::short_rate(ber->rate)) : Value()});
    if (ber != nullptr && ber->is_bound()) bounds.emplace_back(name);
  }
  whole.insert(whole.end(), {{"bounds", std::move(bounds)},
                             {"seconds", row.judged ? Value(row.judged->counted.seconds) : Value()},
                             {"down_reason", name_of(downs.reason)},
                             {"link_downs", downs.link_downs},
                             {"recoveries", downs.recoveries},
                             {"since_clear", since_clear}});
  brief.insert(brief.end(), {{"downs", downs.link_downs},
                             {"recoveries", downs.recoveries},
                             {"down_reason", name_of(downs.reason)},
                             {"since_clear", since_clear ? Value(checks::rough_time(*since_clear)) : Value()}});
  return {std::move(whole), std::move(brief)};
}

Result show_phy(Session& session, const Arguments& arguments) {
  const auto path = arguments.option(from_option.name);
  const auto interval = interval_in(arguments, 0.001, 86400);
  if (path && interval) fail(ErrorKind::usage, "-interval reads the fabric twice, so it does not go with -from");
  checks::Options options;
  read_limits(arguments, options);
  Survey chosen{path ? load_fabric(session, *path) : session.current_fabric(),
                {BitErrors::topic, LinkState::topic, LinkDown::topic}};
  if (path && !chosen.fabric.readings.contains(BitErrors::topic))
    fail(ErrorKind::file, "{} has no readings of bit errors: take a new `ib snapshot`", printable(*path));
  choose_ports(chosen, arguments.words);
  const std::optional<model::Fabric> before = path ? std::nullopt : read_ports(session, chosen, interval);
  if (before) options.baseline = &*before;
  Result result{.problems = problems_of(chosen)};
  List rows;
  List table;
  std::size_t unexamined = 0;
  for (const PhyRow& row : judge_ports(chosen, options)) {
    auto [whole, brief] = phy_records(chosen.fabric, row);
    rows.emplace_back(std::move(whole));
    table.emplace_back(std::move(brief));
    result.has_findings |= row.state <= PhyState::warning;
    unexamined += row.state == PhyState::not_examined ? 1 : 0;
  }
  if (unexamined > 0 && unexamined == rows.size()) fail_survey(chosen, "bit error rate");
  if (unexamined > 0) {
    result.footer = fmt::format("Not examined, for want of the registers: {}.", counted(unexamined, "port"));
    if (chosen.are_named)
      result.problems.push_back(
          {.message = fmt::format("no registers for bit errors at {}", counted(unexamined, "port"))});
  }
  result.value = std::move(rows);
  result.summary = std::move(table);
  return result;
}

}  // namespace

Command phy_command() {
  return {"phy",
          {{"TARGET", Parameter::Kind::target, Parameter::Count::any}},
          {{"interval", "SECONDS", "read twice, and give the rates of that time alone"},
           {"thresholds", "FILE", "the site's own limits, as for `ib check`"},
           from_option},
          "Show each port's bit error rates, FEC and reason for going down, worst first",
          "The rates are of what a port receives, since its counters were cleared; nothing is cleared here. With no "
          "error seen, a rate is an upper bound: the table marks it with <, and a row names it in `bounds`. A rate "
          "above its limit makes the exit status 1.",
          "lindex [ib phy leaf3] 0",
          show_phy};
}

}  // namespace ibsh::commands
