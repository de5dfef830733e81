#include "base/text.h"
#include "checks/family.h"
#include "commands/fabric/finding_rows.h"
#include "commands/output_file.h"
#include "commands/routes/route_load.h"
#include "commands/routes/route_source.h"
#include "commands/routes/route_tables.h"

namespace ibsh::commands {
namespace {

using model::Topic;

Result verify(Session& session, const Arguments& arguments) {
  const checks::Options options{.skipped = {"port_state"}, .judges_qos = arguments.has("qos")};
  model::Topics topics{Topic::routes};
  if (!arguments.has("unicast")) topics.insert(Topic::multicast);
  if (options.judges_qos) topics.insert(Topic::qos);
  model::Topics read = checks::route_details();
  read.insert(topics.begin(), topics.end());
  const model::Fabric fabric = routed_fabric(session, arguments, read);
  const bool lacks_multicast = arguments.has(tables_option.name) && topics.contains(Topic::multicast) &&
                               !fabric.topics.contains(Topic::multicast);
  if (lacks_multicast) topics.erase(Topic::multicast);

  checks::Findings findings;
  for (const model::Gap& gap : fabric.gaps) {
    if (gap.kind == model::Gap::Kind::unread) continue;
    findings.push_back(checks::at_cable(fabric, gap.at, checks::Severity::warning, "incomplete", gap.what,
                                        "routes through it were not judged; `ib check` says more"));
  }
  checks::sort_by_place(fabric, findings);
  check_routes(fabric, options, findings);
  if (topics.contains(Topic::multicast)) check_multicast(fabric, options, findings);
  checks::check_coverage(fabric, topics, findings);
  std::ranges::stable_sort(findings, {}, &checks::Finding::severity);
  Result result = findings_result(fabric, findings, "the routes of " + counted(fabric.nodes.size(), "node"));
  result.footer += " `ib check` examines the rest.";
  if (lacks_multicast) result.footer += " The file has no multicast tables to judge.";
  add_line(result.footer,
           adaptive_note(
               fabric,
               "every shortest path between hosts was followed; credit loops were sought on the static routes only"));
  return result;
}

}  // namespace

std::vector<Command> route_commands() {
  using Kind = Parameter::Kind;
  using Count = Parameter::Count;
  return {
      {"routes verify",
       {},
       {{"qos", "", "look for credit loops on each VL, through the SL2VL tables"},
        {"unicast", "", "leave out multicast, whose tables may cost as many MADs again"},
        adaptive_option,
        tables_option,
        from_option},
       "Follow every route, and say which do not arrive",
       "It covers all pairs of end ports, all their LIDs, and the multicast trees. Each cause is one finding, with the "
       "number of pairs that it hurts. `ib check` includes it.",
       "ib routes verify",
       verify},
      {"routes dump",
       {},
       {{"multicast", "", "the multicast tables too"}, output_option, replace_option, tables_option, from_option},
       "Show every switch's forwarding table",
       "The text is ibroute's, which OpenSM's `file` engine loads if it has no multicast tables. Scripts get a row per "
       "switch, whose `lft` holds the out ports by LID, 255 for none.",
       "ib routes dump -multicast -output tables.txt",
       dump_routes},
      {"routes load",
       {},
       {adaptive_option, tables_option, from_option},
       "Count the routes between hosts on each link",
       "Each direction of a link between switches counts by itself. Tier 1 is the leaves, so 1>2 leads up to the "
       "spines. "
       "`ib top` shows the actual traffic.",
       "ib routes load",
       show_load},
      {"routes hops",
       {{"FROM", Kind::target, Count::optional}, {"TO", Kind::target, Count::optional}},
       {from_option},
       "List the shortest paths between switches",
       "It gives their length, and the ports by which they leave. A host stands for its switch.",
       "ib routes hops leaf1",
       list_hops},
      {"routes plan",
       {},
       {dor_option,
        shifting_option,
        scatter_option,
        {"keep-existing", "", "keep each entry that is on a shortest path, as a running SM does"},
        {"multicast", "", "the trees too, for the groups that the switches serve now"},
        {"compare", "", "say where the switches' tables differ from the plan"},
        output_option,
        replace_option,
        tables_option,
        from_option},
       "Work out the tables of OpenSM's min-hop engine",
       "It programs nothing. LIDs and LMC are as the fabric has them. The result is as from `ib routes dump`.",
       "ib routes plan -compare",
       plan_routes},
      {"routes whatif",
       {{"TARGET", Kind::target, Count::at_least_one}},
       {{"down", "", "the targets go down: the cable at a port, or all cables of a node"},
        adaptive_option,
        dor_option,
        shifting_option,
        scatter_option,
        output_option,
        replace_option,
        tables_option,
        from_option},
       "Say what losing cables or switches would do",
       "It changes nothing. It gives the hosts that are cut off, the routes that are lost until the SM sweeps, and the "
       "load once min-hop has mended them. As a command it exits with 1 if a host or the SM is or may be cut off, or "
       "if routes are lost and no SM runs.",
       "ib routes whatif -down spine1 leaf2/7",
       show_whatif},
  };
}

}  // namespace ibsh::commands
