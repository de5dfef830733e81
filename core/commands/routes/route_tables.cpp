#include "commands/routes/route_tables.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.h"
#include "commands/routes/route_source.h"
#include "model/files/table_file.h"
#include "model/lid_owners.h"
#include "routing/hops.h"
#include "routing/table_changes.h"

namespace ibsh::commands {
namespace {

using model::Fabric;
using model::Forwarding;
using model::NodeId;
using model::Topic;

std::vector<NodeId> switches_in(const Fabric& fabric) {
  std::vector<NodeId> switches = fabric.nodes_in_order();
  std::erase_if(switches, [&](NodeId id) { return !fabric.nodes[id].is_switch(); });
  return switches;
}

List list_of(std::span<const PortNumber> ports) { return {ports.begin(), ports.end()}; }

Record table_row(const model::Node& node, bool with_multicast) {
  const Forwarding& tables = tables_of(node);
  List lft = list_of(tables.lft);
  for (std::size_t lid = 0; lid < lft.size(); ++lid) {
    if (!tables.knows(static_cast<std::uint16_t>(lid))) lft[lid] = Value();
  }
  Record row{{"guid", node.guid}, {"name", node.name}};
  row.push_back({"lft", lft.empty() && !tables.knows(1) ? Value() : Value(std::move(lft))});
  if (!with_multicast) return row;
  List mft;
  for (const model::MftEntry& entry : tables.mft)
    mft.emplace_back(Record{{"mlid", entry.mlid}, {"ports", list_of(entry.ports)}});
  row.push_back({"mft", mft.empty() && !tables.knows_all(model::multicast_lids) ? Value() : Value(std::move(mft))});
  return row;
}

/// The tables as rows, which a person sees in ibroute's format; or in the -output file.
Result present(const Session& session, const Fabric& fabric, const Arguments& arguments) {
  const bool with_multicast = arguments.has("multicast");
  Result result{.problems = problems_in(fabric)};
  if (const auto path = arguments.option(output_option.name)) {
    write_table_file(session, arguments, fabric);
    result.value = Record{
        {"file", printable(*path)}, {"switches", switches_in(fabric).size()}, {"partial", !result.problems.empty()}};
    return result;
  }
  List rows;
  for (const NodeId id : switches_in(fabric)) rows.emplace_back(table_row(fabric.nodes[id], with_multicast));
  result.value = std::move(rows);
  std::string text;
  write_tables(fabric, with_multicast, [&](std::string_view table) { text += table; });
  if (!text.empty()) text.pop_back();
  result.summary = std::move(text);
  return result;
}

std::string entry_text(const Forwarding& tables, std::uint16_t lid) {
  if (!Lid{lid}.is_unicast())
    return tables.out_ports(lid).empty() ? "none" : fmt::format("{}", fmt::join(tables.out_ports(lid), ","));
  return tables.out_port(lid) == wire::no_route ? "none" : std::to_string(tables.out_port(lid));
}

Result compare(const Fabric& live, const Fabric& planned, bool with_multicast) {
  const model::LidOwners owners(live);
  const auto groups = with_multicast ? groups_in(live) : std::set<std::uint16_t>();
  List rows;
  List shown;
  std::size_t total = 0;
  for (const NodeId id : switches_in(live)) {
    const model::Node& node = live.nodes[id];
    const Forwarding& plan = tables_of(planned.nodes[id]);
    const auto lids = routing::differences(tables_of(node), plan, owners, groups);
    if (lids.empty()) continue;
    total += lids.size();
    const Lid first{lids.front()};
    const std::string example = fmt::format(
        "{}: port {}, planned {}",
        first.is_unicast() ? fmt::format("LID {} ({})", first.value, routing::end_label(live, owners.of(first).front()))
                           : fmt::format("MLID {:#x}", first.value),
        entry_text(tables_of(node), first.value), entry_text(plan, first.value));
    shown.emplace_back(Record{{"name", node.name}, {"differences", lids.size()}, {"first", example}});
    rows.emplace_back(Record{{"guid", node.guid},
                             {"name", node.name},
                             {"differences", lids.size()},
                             {"first", example},
                             {"lids", List(lids.begin(), lids.end())}});
  }
  Result result{std::move(rows), problems_in(live), shown.empty() ? Value("") : Value(shown)};
  result.has_findings = total > 0;
  result.footer =
      total > 0
          ? fmt::format("Entries that are not as planned: {}, in {} of the switches.", total, shown.size())
          : fmt::format("The tables{} are as planned.", result.problems.empty() ? "" : ", as far as they were read,");
  return result;
}

model::Topics table_topics(bool with_unicast, bool with_multicast) {
  model::Topics topics;
  if (with_unicast) topics.insert(Topic::routes);
  if (with_multicast) topics.insert(Topic::multicast);
  return topics;
}

}  // namespace

Result dump_routes(Session& session, const Arguments& arguments) {
  check_output(session, arguments);
  const model::Topics topics = table_topics(true, arguments.has("multicast"));
  return present(session, routed_fabric(session, arguments, topics, topics), arguments);
}

Result plan_routes(Session& session, const Arguments& arguments) {
  check_output(session, arguments);
  const routing::MinHopOptions options = min_hop_options(arguments);
  const bool with_multicast = arguments.has("multicast");
  const model::Topics topics = table_topics(options.keeps_existing || arguments.has("compare"), with_multicast);
  const Fabric live = routed_fabric(session, arguments, topics, topics);
  if (std::ranges::none_of(live.nodes, [](const model::Node& node) {
        return std::ranges::any_of(node.ports, [](const model::Port& port) { return port.lid.has_value(); });
      }))
    fail(ErrorKind::value, "no port has a LID to be routed. For a topology file, `ibsh --sim=FILE` gives them out");
  Fabric planned = live;
  route_min_hop(planned, options, with_multicast ? routing::groups_of(live) : routing::Groups());
  if (!arguments.has("compare")) return present(session, planned, arguments);
  write_table_file(session, arguments, planned);
  return compare(live, planned, with_multicast);
}

Result list_hops(Session& session, const Arguments& arguments) {
  constexpr routing::SwitchIndex most_switches = 400;
  const Fabric fabric = routed_fabric(session, arguments, {}, {});
  const routing::SwitchGraph graph(fabric);
  const auto chosen = [&](std::size_t word) {
    if (word >= arguments.words.size()) return std::pair(routing::SwitchIndex{0}, graph.size());
    const routing::SwitchIndex index = switch_for(graph, arguments.words[word]);
    return std::pair(index, index + 1);
  };
  if (arguments.words.empty() && graph.size() > most_switches)
    fail(ErrorKind::usage, "{} switches make too many pairs to list: name the switch to start from", graph.size());
  const auto [first_from, end_from] = chosen(0);
  const auto [first_to, end_to] = chosen(1);
  const routing::HopTable table(graph);
  List rows;
  for (routing::SwitchIndex from = first_from; from < end_from; ++from) {
    for (routing::SwitchIndex to = first_to; to < end_to; ++to) {
      const std::uint8_t hops = table.hops_to(to)[from];
      rows.emplace_back(Record{{"guid", graph.node(from).guid},
                               {"name", graph.node(from).name},
                               {"to_guid", graph.node(to).guid},
                               {"to_name", graph.node(to).name},
                               {"hops", hops == routing::HopTable::unreachable ? Value() : Value(hops)},
                               {"ports", from == to ? List(1, Value(0U)) : list_of(table.candidates(from, to))}});
    }
  }
  return {std::move(rows), problems_in(fabric)};
}

}  // namespace ibsh::commands
