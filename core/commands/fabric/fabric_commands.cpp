#include "base/text.h"
#include "commands/fabric/fabric_rows.h"
#include "commands/fabric/shape_command.h"
#include "commands/fabric/switch_ports.h"
#include "commands/history/past.h"
#include "commands/source.h"
#include "model/planes.h"

namespace ibsh::commands {
namespace {

using model::Fabric;

/// A report on the fabric in the -from file, or else on the live one.
template <Value (*Report)(const Fabric&), const Fabric& (Session::*Live)() = &Session::current_fabric>
Result report_on_fabric(Session& session, const Arguments& arguments) {
  if (arguments.has(from_option.name) || arguments.has(at_option.name)) {
    const Fabric fabric = fabric_for(session, arguments, {});
    return {Report(fabric), problems_in(fabric)};
  }
  const Fabric& fabric = (session.*Live)();
  return {Report(fabric), problems_in(fabric)};
}

Value counts(const Fabric& fabric) {
  const auto count = [&](wire::NodeType type) {
    return static_cast<std::size_t>(std::ranges::count(fabric.nodes, type, &model::Node::type));
  };
  return Record{{"switches", count(wire::NodeType::switch_node)},
                {"cas", count(wire::NodeType::ca)},
                {"routers", count(wire::NodeType::router)},
                {"links", model::Planes(fabric).cables().size()},
                {"partial", !fabric.gaps.empty()},
                {"problems", to_rows(problems_in(fabric))}};
}

Result ports(Session& session, const Arguments& arguments) {
  if (!arguments.words.empty()) return list_node_ports(session, arguments);
  if (arguments.has(from_option.name)) fail(ErrorKind::usage, "with -from, name the switch or host to list");
  const auto all = session.local_ports();
  if (all.empty()) transport::choose_port(all, {});
  List rows;
  for (const transport::LocalPort& port : all) {
    rows.emplace_back(Record{{"device", printable(port.device)},
                             {"port", port.number},
                             {"guid", port.guid},
                             {"lid", port.lid},
                             {"sm_lid", port.sm_lid},
                             {"state", to_string(port.state)},
                             {"phys_state", to_string(port.phys_state)},
                             {"link_layer", printable(port.link_layer)}});
  }
  return {std::move(rows)};
}

Result problems(Session& session, const Arguments& /*arguments*/) { return {to_rows(session.problems())}; }

Result stats(Session& session, const Arguments& /*arguments*/) {
  const engine::Statistics counts = session.is_open() ? session.engine().statistics() : engine::Statistics{};
  return {Record{{"sent", counts.sent},
                 {"changes", counts.changes},
                 {"timeouts", counts.timeouts},
                 {"busy", counts.busy},
                 {"strays", counts.strays}}};
}

}  // namespace

std::vector<Command> fabric_commands() {
  return {
      {"ports",
       {{"TARGET", Parameter::Kind::target, Parameter::Count::any}},
       {from_option},
       "List every port of a switch or a host, with its cable; or this host's own",
       "With a target, down and disabled ports are listed too, and the cable that is in each. Of this host's ports, "
       "ibsh uses the first active one, or else the first with a link; -C and -P choose another.",
       "ib ports leaf2",
       ports},
      {"discover",
       {},
       {from_option},
       "Sweep the fabric and count what is there",
       "It goes by directed route, so it needs no SM. A node that does not answer is named by the port before it, and "
       "the result is marked partial.",
       "ib discover",
       report_on_fabric<counts, &Session::sweep>},
      {"nodes",
       {},
       {from_option, at_option},
       "List switches, adapters and routers",
       "An adapter with several ports shows the LID of the first that has one. A sweep is reused for five seconds.",
       "ib nodes",
       report_on_fabric<node_rows>},
      {"links",
       {},
       {from_option, at_option},
       "List each cable once, with its width, speed and state",
       "The state is the lower of the two ends'. A sweep is reused for five seconds.",
       "ib links",
       report_on_fabric<link_rows>},
      shape_command(),
      {"problems",
       {},
       {},
       "List what the last command could not read or do",
       "This is how a script tells a partial result from a whole one: the list is empty if it was whole.",
       "ib problems",
       problems},
      {"stats",
       {},
       {},
       "Count the MADs since the port was opened",
       "`changes` are those that could change a device; `strays` are replies that came late, twice or unasked.",
       "ib stats",
       stats},
  };
}

}  // namespace ibsh::commands
