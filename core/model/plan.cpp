#include "model/plan.h"

#include <map>
#include <variant>

#include "base/error.h"
#include "base/text.h"
#include "model/files/plan_sheet.h"
#include "model/name_index.h"
#include "model/pairing.h"
#include "model/traits.h"

namespace ibsh::model {
namespace {

void make_room(Node& node, PortNumber port) { node.ports.resize(std::max<std::size_t>(node.ports.size(), port + 1U)); }

class PlanBuilder {
 public:
  PlanBuilder(const TextFile& sheet, const Fabric& actual) : sheet_(sheet), actual_(actual), index_(actual) {}

  void add(const PlannedCable& cable) {
    const auto a = known_place(cable.ends[0], cable.line);
    const auto b = known_place(cable.ends[1], cable.line);
    // A sheet may list each cable from both ends.
    if (is_listed(a, b, cable.ends[1]) || is_listed(b, a, cable.ends[0])) return;
    const std::array ends{a ? *a : new_adapter(cable.ends[0]), b ? *b : new_adapter(cable.ends[1])};
    for (const PortRef at : ends) {
      if (const auto [first, added] = lines_.emplace(at, cable.line); !added) {
        sheet_.fail_at(cable.line,
                       fmt::format("{} already has another cable, at line {}", plan_.label(at), first->second));
      }
    }
    plan_.connect(ends[0], ends[1]);
    plan_.port(ends[0]).rate = cable.rate;
  }

  Fabric finish() && {
    constexpr PortNumber most_adapter_ports = 2;
    for (Node& node : plan_.nodes) {
      const auto namesakes = index_.find(node.name);
      if (!namesakes.empty()) {
        node.type = actual_.nodes[namesakes.front()].type;
      } else if (node.port_count() > most_adapter_ports) {
        node.type = wire::NodeType::switch_node;
      }
    }
    return std::move(plan_);
  }

 private:
  NodeId add_node(const std::string& name) {
    plan_.nodes.push_back({.description = name, .name = name});
    return static_cast<NodeId>(plan_.nodes.size() - 1);
  }

  /// None for a host with several adapters: only the cable can tell which of them is meant.
  std::optional<PortRef> known_place(const PlannedCable::End& end, std::size_t line) {
    const auto namesakes = index_.find(end.name);
    const bool is_switch = std::ranges::any_of(namesakes, [&](NodeId id) { return actual_.nodes[id].is_switch(); });
    if (is_switch && !end.port) sheet_.fail_at(line, fmt::format("the switch {} needs a port", quote(end.name)));
    if (is_switch && namesakes.size() > 1) {
      sheet_.fail_at(line, fmt::format("{} nodes are named {}: give a GUID, or name them with --node-name-map",
                                       namesakes.size(), quote(end.name)));
    }
    if (namesakes.size() > 1 || (namesakes.empty() && !end.port)) return std::nullopt;
    // Two spellings of a name are one node.
    const auto key = namesakes.empty() ? Key(lowercase(end.name)) : Key(namesakes.front());
    if (!ids_.contains(key)) ids_[key] = add_node(end.name);
    const PortRef at{ids_[key], end.port ? *end.port : first_cabled_port(namesakes.front())};
    make_room(plan_.nodes[at.node], at.port);
    return at;
  }

  PortNumber first_cabled_port(NodeId id) const {
    const auto linked = actual_.nodes[id].linked_ports();
    return linked.empty() ? 1 : linked.front();
  }

  PortRef new_adapter(const PlannedCable::End& end) {
    const auto namesakes = index_.find(end.name);
    // People number a host's ports across its adapters, each of which calls its own port 1.
    const bool has_such_port = std::ranges::any_of(namesakes, [&](NodeId id) {
      return std::ranges::count(actual_.nodes[id].linked_ports(), end.port.value_or(1)) > 0;
    });
    const PortRef at{add_node(end.name), has_such_port ? end.port.value_or(1) : PortNumber{1}};
    make_room(plan_.nodes[at.node], at.port);
    return at;
  }

  bool is_listed(std::optional<PortRef> near, std::optional<PortRef> far, const PlannedCable::End& far_end) const {
    const auto peer = near ? plan_.port(*near).peer : std::nullopt;
    return peer && (far ? peer == far : equal_ignoring_case(plan_.nodes[peer->node].name, far_end.name));
  }

  using Key = std::variant<std::string, NodeId>;

  const TextFile& sheet_;
  const Fabric& actual_;
  NameIndex index_;
  Fabric plan_;
  std::map<Key, NodeId> ids_;
  std::map<PortRef, std::size_t> lines_;
};

void copy_aggregation_nodes(Fabric& plan, const Fabric& actual) {
  std::map<Guid, NodeId> ids;
  for (NodeId id = 0; id < plan.nodes.size(); ++id) ids[plan.nodes[id].guid] = id;
  for (const Link& link : actual.links()) {
    const Node& node = actual.nodes[link.b.node];
    const auto holder = ids.find(actual.nodes[link.a.node].guid);
    if (!is_aggregation_node(node) || holder == ids.end()) continue;
    const PortRef at{holder->second, link.a.port};
    make_room(plan.nodes[at.node], at.port);
    if (plan.port(at).peer) continue;
    plan.nodes.push_back({.guid = node.guid, .name = node.name, .ports = std::vector<Port>(node.ports.size())});
    plan.connect(at, {static_cast<NodeId>(plan.nodes.size() - 1), link.b.port});
  }
}

}  // namespace

Fabric read_plan(const TextFile& sheet, const Fabric& actual, Monitor& monitor) {
  PlanBuilder builder(sheet, actual);
  for (const PlannedCable& cable : read_plan_sheet(sheet, monitor)) builder.add(cable);
  return std::move(builder).finish();
}

void adopt_identities(Fabric& plan, const Fabric& actual) {
  const NameIndex index(actual);
  std::map<Guid, const Node*> unclaimed;
  for (const Node& node : actual.nodes) unclaimed[node.guid] = &node;
  std::vector<std::pair<Node*, Guid>> strangers;
  plan.readings.clear();
  for (Node& node : plan.nodes) {
    const auto namesakes = index.find(node.name);
    for (const NodeId id : namesakes) unclaimed.erase(actual.nodes[id].guid);
    if (namesakes.empty()) strangers.emplace_back(&node, node.guid);
    node.guid = namesakes.size() == 1 ? actual.nodes[namesakes.front()].guid : no_guid;
    if (namesakes.size() == 1) node.name = actual.nodes[namesakes.front()].name;
    for (Port& port : node.ports) port = {.peer = port.peer, .rate = port.rate};
  }
  // A name that is gone, on a GUID that is still there, was changed.
  for (const auto& [node, guid] : strangers) {
    if (unclaimed.contains(guid)) node->guid = guid;
  }
  copy_aggregation_nodes(plan, actual);
}

}  // namespace ibsh::model
