#include "commands/fabric/switch_ports.h"

#include "base/text.h"
#include "collect/collector.h"
#include "commands/source.h"
#include "model/names.h"
#include "model/panel_names.h"
#include "model/target.h"
#include "model/traits.h"
#include "readings/module.h"

namespace ibsh::commands {
namespace {

using model::Fabric;
using model::PortRef;
using readings::Module;

std::vector<PortRef> ports_named(const Fabric& fabric, std::span<const std::string> targets,
                                 std::vector<Problem>& problems) {
  std::vector<PortRef> ports;
  std::set<PortRef> seen;
  for (const std::string& target : targets) {
    const model::Selection selection = model::select(fabric, target);
    if (!selection.absent.empty()) problems.push_back({.message = model::describe_absent(fabric, selection.absent)});
    for (const auto& [id, given] : selection.matches) {
      for (unsigned number = 1; number <= fabric.nodes[id].port_count(); ++number) {
        const PortRef at{id, static_cast<PortNumber>(number)};
        if ((given.value_or(0) == 0 || given == number) && seen.insert(at).second) ports.push_back(at);
      }
    }
  }
  return ports;
}

void read_modules(Session& session, Fabric& fabric, std::span<const PortRef> ports) {
  collect::Scope scope{.only = std::map<model::NodeId, std::set<PortNumber>>(), .asks_each = true};
  for (const PortRef at : ports) (*scope.only)[at.node].insert(at.port);
  collect::collect(session.engine(), fabric, {Module::topic}, session.now(), scope);
}

Record port_record(const Fabric& fabric, PortRef at) {
  const model::Node& node = fabric.nodes[at.node];
  const model::Port& port = fabric.port(at);
  const model::Node* peer = port.peer ? &fabric.nodes[port.peer->node] : nullptr;
  const auto peer_port = port.peer ? std::optional(port.peer->port) : std::nullopt;
  const bool has_link = port.peer || (port.info && wire::has_link(*port.info));
  const wire::Rate rate = has_link ? rate_of(fabric, {at, port.peer.value_or(at)}) : wire::Rate();
  const auto* found = model::row_at<Module>(fabric, at);
  const Module cable = found != nullptr ? *found : Module();
  Record row{{"guid", node.guid},
             {"name", node.name},
             {"port", at.port},
             {"state", port.info ? Value(to_string(wire::state_of(*port.info))) : Value()},
             {"phys_state", port.info ? Value(to_string(wire::phys_state_of(*port.info))) : Value()},
             {"width", name_of(rate.width)},
             {"speed", name_of(rate.speed)},
             {"peer_guid", peer != nullptr ? Value(peer->guid) : Value()},
             {"peer_name", peer != nullptr ? Value(peer->name) : Value()},
             {"peer_port", peer_port},
             {"cable", found != nullptr ? Value(state_of(cable)) : Value()},
             {"vendor", cable.vendor},
             {"part", cable.part},
             {"serial", cable.serial},
             {"length_m", cable.metres}};
  model::add_panel_keys(row, "", &node, at.port);
  model::add_panel_keys(row, "peer_", peer, peer_port);
  return row;
}

Value cable_words(const Module* found) {
  if (found == nullptr) return {};
  if (!found->is_plugged()) return state_of(*found);
  std::vector<std::string> words{found->part.value_or("?")};
  if (found->metres) words.push_back(fmt::format("{:g} m", *found->metres));
  if (!fault_of(*found).empty()) words.emplace_back(fault_of(*found));
  return join(words, " ");
}

Record port_table_row(const Fabric& fabric, PortRef at, bool is_of_one_node) {
  const model::Port& port = fabric.port(at);
  const bool has_link = port.peer || (port.info && wire::has_link(*port.info));
  Value state = fabric.topics.empty() ? Value(has_link ? "linked" : "no link") : Value();
  if (port.info) state = has_link ? to_string(wire::state_of(*port.info)) : to_string(wire::phys_state_of(*port.info));
  const Value far_end = port.peer ? Value(fabric.label(*port.peer)) : Value();
  const auto* found = model::row_at<Module>(fabric, at);
  const std::string label = port_label(fabric.nodes[at.node], at.port);
  Record row{{"port", is_of_one_node ? label : fabric.label(at)},
             {"state", state},
             {"rate", has_link ? model::rate_text(rate_of(fabric, {at, port.peer.value_or(at)})) : ""},
             {"far_port", has_link || state.is_unknown() ? far_end : Value("")},
             {"cable", cable_words(found)},
             {"serial", found != nullptr ? found->serial.value_or("") : ""}};
  if (port_label(fabric.nodes[at.node], 1) != "1") row.push_back({"number", at.port});
  return row;
}

}  // namespace

Result list_node_ports(Session& session, const Arguments& arguments) {
  const auto path = arguments.option(from_option.name);
  Fabric fabric = path ? load_fabric(session, *path) : session.current_fabric();
  Result result;
  const auto ports = ports_named(fabric, arguments.words, result.problems);
  if (!path) read_modules(session, fabric, ports);
  const model::Coverage coverage(fabric, Module::topic);
  std::set<model::NodeId> reported;
  const bool is_of_one_node = std::ranges::all_of(ports, [&](PortRef at) { return at.node == ports.front().node; });
  List rows;
  List table;
  for (const PortRef at : ports) {
    const model::Node& node = fabric.nodes[at.node];
    rows.emplace_back(port_record(fabric, at));
    table.emplace_back(port_table_row(fabric, at, is_of_one_node));
    for (const model::Gap& gap : fabric.gaps) {
      if (gap.at == at) result.problems.push_back({node.guid, node.name, at.port, gap.what});
    }
    const model::Unread* failure = coverage.failure_at(at);
    if (failure != nullptr && reported.insert(at.node).second)
      result.problems.push_back({node.guid, node.name, at.port, failure->why});
  }
  result.value = std::move(rows);
  result.summary = std::move(table);
  return result;
}

}  // namespace ibsh::commands
