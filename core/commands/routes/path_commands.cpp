#include "base/number.h"
#include "base/text.h"
#include "commands/routes/host_pairs.h"
#include "commands/routes/route_source.h"
#include "diagnosis/path_diagnosis.h"
#include "diagnosis/switches_passed.h"
#include "model/traits.h"
#include "readings/counters.h"

namespace ibsh::commands {
namespace {

using diagnosis::Verdict;
using model::Fabric;
using model::PortRef;
using model::Topic;
using routing::End;
using routing::end_for;
using routing::end_label;
using routing::Fate;

/// "-" for port 0, and for a port without a cable.
Value rate_at(const Fabric& fabric, model::NodeId id, std::optional<PortNumber> port) {
  if (!port || *port >= fabric.nodes[id].ports.size() || !fabric.port({id, *port}).peer) return "-";
  const std::string rate = model::rate_text(rate_of(fabric, {{id, *port}, *fabric.port({id, *port}).peer}));
  return rate.empty() ? Value() : Value(rate);
}

/// Those of the ports that the paths pass, and of the adapters on them.
Value errors_at(const Fabric& fabric, const diagnosis::SwitchPassed& passed) {
  const routing::Hop& hop = passed.hop;
  std::vector<std::string> errors;
  bool is_known = true;
  const auto add = [&](PortRef at) {
    const auto* counters = model::row_at<readings::Counters>(fabric, at);
    is_known &= counters != nullptr;
    for (std::size_t i = 0; counters != nullptr && i < wire::counter_count; ++i) {
      const auto& value = counters->values[i];
      if (wire::counters()[i].kind != wire::Counter::Kind::error || !value || value->count == 0) continue;
      errors.push_back(fmt::format("{} {}={}{}", fabric.label(at), wire::counters()[i].name, value->count,
                                   value->saturated ? "+" : ""));
    }
  };
  std::set<PortNumber> ports = passed.in_ports;
  ports.insert(passed.out_ports.begin(), passed.out_ports.end());
  for (const PortNumber port : ports) {
    const auto peer = port < fabric.nodes[hop.node].ports.size() ? fabric.port({hop.node, port}).peer : std::nullopt;
    if (!peer) continue;
    add({hop.node, port});
    if (!fabric.nodes[peer->node].is_switch()) add(*peer);
  }
  if (!errors.empty()) return join(errors, ", ");
  return is_known ? Value("none") : Value();
}

List rows_of(const Fabric& fabric, std::span<const routing::Path> paths, bool is_adaptive) {
  List rows;
  for (const diagnosis::SwitchPassed& passed : diagnosis::switches_passed(paths)) {
    const routing::Hop& hop = passed.hop;
    Record row{{"guid", fabric.nodes[hop.node].guid},
               {"name", fabric.nodes[hop.node].name},
               {"in_port", hop.in_port},
               {"out_port", hop.out_port},
               {"in_rate", rate_at(fabric, hop.node, hop.in_port)},
               {"out_rate", rate_at(fabric, hop.node, hop.out_port)},
               {"status", to_string(passed.fate)},
               {"errors", errors_at(fabric, passed)}};
    if (is_adaptive) {
      row.insert(row.end() - 2, {{"hop", passed.depth},
                                 {"route", passed.is_on_first_path ? "static" : "adaptive"},
                                 {"out_ports", List(passed.out_ports.begin(), passed.out_ports.end())}});
    }
    rows.emplace_back(std::move(row));
  }
  return rows;
}

std::optional<Lid> group_in(const Arguments& arguments) {
  const auto text = arguments.option("multicast");
  if (!text) return std::nullopt;
  const auto number = try_parse_number(*text);
  if (!number || *number < model::multicast_lids.first || *number > model::multicast_lids.last)
    fail(ErrorKind::value, "-multicast takes an MLID from 0xc000 to 0xfffe, not {}", quote(*text));
  return Lid{static_cast<std::uint16_t>(*number)};
}

std::optional<diagnosis::LiveFabric> live_fabric(Session& session, const Arguments& arguments) {
  if (arguments.has(from_option.name)) return std::nullopt;
  return diagnosis::LiveFabric{session.engine(), session.settings(), [&session] { return session.now(); },
                               reads_live_tables(arguments)};
}

Result explain_reach(Session& session, const Arguments& arguments) {
  Fabric fabric = routed_fabric(session, arguments, {Topic::managers, readings::AdaptiveRouting::topic});
  const PortRef from = end_for(fabric, arguments.words[0]).at;
  const PortRef to = end_for(fabric, arguments.words[1]).at;
  const diagnosis::Diagnosis found = diagnose_path(fabric, from, to, live_fabric(session, arguments));
  List findings;
  std::vector<Problem> gaps;
  for (const auto& [effect, code, message] : found.reasons) {
    findings.emplace_back(Record{{"effect", to_string(effect)}, {"code", code}, {"message", message}});
    if (effect == Verdict::unknown) gaps.push_back({.message = message});
  }
  const auto& narrowest = found.narrowest;
  Result result{
      Record{{"verdict", to_string(found.verdict)},
             {"reason", found.reason},
             {"from", end_label(fabric, from)},
             {"to", end_label(fabric, to)},
             {"there", found.there},
             {"back", found.back},
             {"adaptive", readings::routes_adaptively(fabric)},
             {"rate", narrowest ? Value(model::rate_text(rate_of(fabric, *narrowest))) : Value()},
             {"narrowest",
              narrowest ? Value(end_label(fabric, narrowest->a) + " - " + end_label(fabric, narrowest->b)) : Value()},
             {"mtu", found.mtu},
             {"partitions", found.partitions},
             {"findings", std::move(findings)}}};
  result.gaps_among_findings = std::move(gaps);
  result.has_findings = found.verdict != Verdict::ok;
  result.footer = adaptive_note(
      fabric, fmt::format("every shortest path was weighed, {} in all; `there` and `back` are the static routes",
                          found.adaptive_paths));
  return result;
}

/// The first path is the static one.
void conclude(std::span<const routing::Path> paths, std::string_view ends, Result& result) {
  if (paths.front().hops.empty()) result.summary = "";
  const auto failed =
      std::ranges::find_if(paths, [](const routing::Path& path) { return path.fate != Fate::delivered; });
  const std::string route =
      fmt::format("{} {}", failed == paths.begin() || failed == paths.end() ? "The route" : "An adaptive path", ends);
  if (failed == paths.end()) {
    result.footer = route + " arrives.";
    return;
  }
  result.has_findings = true;
  if (failed->fate == Fate::unknown || failed->hops.empty()) {
    result.footer = route + (failed->fate == Fate::unknown ? " cannot be followed further." : " does not start.");
    result.problems.push_back({.message = failed->why});
  } else {
    result.footer = fmt::format("{} does not arrive: {}.", route, failed->why);
  }
}

Result trace(Session& session, const Arguments& arguments) {
  const auto group = group_in(arguments);
  model::Topics topics;
  if (arguments.has(from_option.name)) topics.insert(readings::Counters::topic);
  if (!group) topics.insert(readings::AdaptiveRouting::topic);
  Fabric fabric = routed_fabric(session, arguments, topics, {group ? Topic::multicast : Topic::routes});
  const End from = end_for(fabric, arguments.words[0]);
  const End to = end_for(fabric, arguments.words[1]);
  if (!group && !to.lid)
    fail(ErrorKind::target, "{} has no LID to be routed to: has an SM reached it?", end_label(fabric, to.at));
  const Lid lid = group ? *group : *to.lid;
  const auto live = live_fabric(session, arguments);
  read_entries(live, fabric, {&lid, 1});
  const bool is_adaptive = !group && readings::routes_adaptively(fabric).value_or(false);
  routing::AdaptivePaths all;
  if (is_adaptive) all = trace_adaptive(routing::SwitchGraph(fabric), from.at, to.at, lid);
  all.paths.insert(all.paths.begin(),
                   (group ? routing::trace_multicast : routing::trace_unicast)(fabric, from.at, to.at, lid));
  const std::set<PortRef> ports = diagnosis::ports_on(fabric, all.paths);
  read_counters_at(live, fabric, ports);

  Result result{rows_of(fabric, all.paths, is_adaptive), diagnosis::gaps_at(fabric, ports)};
  for (const model::Unread& unread : fabric.unread) {
    const model::Node& node = fabric.nodes[unread.at.node];
    if (unread.topic == readings::Counters::topic && ports.contains(unread.at))
      result.problems.push_back({node.guid, node.name, unread.at.port, unread.why});
  }
  conclude(all.paths,
           fmt::format("from {} to {} ({})", end_label(fabric, from.at), end_label(fabric, to.at),
                       group ? fmt::format("MLID {:#x}", lid.value) : fmt::format("LID {}", lid.value)),
           result);
  if (!group)
    add_line(result.footer,
             adaptive_note(fabric,
                           fmt::format("a packet may take any shortest path, and the rows cover all {}", all.count)));
  return result;
}

}  // namespace

std::vector<Command> path_commands() {
  const std::vector<Parameter> ends{{"FROM", Parameter::Kind::target}, {"TO", Parameter::Kind::target}};
  return {{"why",
           ends,
           {adaptive_option, tables_option, from_option},
           "Say whether two nodes can talk, and if not, why",
           "The verdict is ok, degraded, broken or unknown. It weighs the routes both ways, the state, rate, MTU and "
           "error counters of their links, and the partitions. As a command it exits with 1 unless the verdict is ok.",
           "ib why host1 host2",
           between_hosts<explain_reach>},
          {"trace",
           ends,
           {{"multicast", "MLID", "follow this group's tree"}, adaptive_option, tables_option, from_option},
           "Follow a route, switch by switch",
           "Each row has a switch's ports, their rates, and the errors counted there and at an adapter on them. Where "
           "the route breaks, the last row's status says how. With LMC, give TO as the LID that is meant. Under "
           "adaptive routing there is a row for each switch on any shortest path.",
           "ib trace host1 host7",
           between_hosts<trace>}};
}

}  // namespace ibsh::commands
