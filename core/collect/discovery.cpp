#include "collect/discovery.h"

#include <unordered_map>

#include "mgmt/smp.h"

namespace ibsh::collect {
namespace {

using engine::Reply;
using model::Node;
using model::NodeId;
using model::PortRef;
using namespace wire;

bool is_sensible(const NodeInfo& info, bool is_local) {
  const NodeType type = type_of(info);
  const PortNumber least_entry = is_local && type == NodeType::switch_node ? 0 : 1;
  return type >= NodeType::ca && type <= NodeType::router && entry_port(info) >= least_entry &&
         entry_port(info) <= info.num_ports;
}

class Discovery {
 public:
  explicit Discovery(engine::Engine& engine) : engine_(engine) {}

  model::Fabric run() && {
    ask<NodeInfo>({}, 0, [this](const Reply& reply) { meet_local_node(reply); });
    engine_.run("discovering");
    note_dead_cables();
    fabric_.topics = {model::Topic::ports};
    std::ranges::stable_sort(fabric_.gaps, {}, &model::Gap::at);
    return std::move(fabric_);
  }

 private:
  template <class Layout>
  void ask(const DirectedRoute& route, std::uint32_t modifier, engine::Callback&& on_reply) {
    engine_.submit(mgmt::smp_request(route, Method::get, Layout::id, modifier), std::move(on_reply));
  }

  DirectedRoute route_to(PortRef at) const { return fabric_.route_to(at).value_or(DirectedRoute()); }
  void note_gap(PortRef at, std::string what, std::optional<Guid> disputed = std::nullopt) {
    fabric_.gaps.push_back({at, std::move(what), disputed});
  }

  void meet_local_node(const Reply& reply) {
    const std::string local = "the local port " + engine_.port().label();
    if (!reply.ok()) fail(reply.error_kind(), "{}: {}", local, reply.describe("NodeInfo"));
    const auto info = reply.attribute<NodeInfo>();
    if (!is_sensible(info, true)) fail(ErrorKind::io, "{}: its NodeInfo makes no sense", local);
    fabric_.origin = {add_node(info, {}), type_of(info) == NodeType::switch_node ? PortNumber{0} : entry_port(info)};
    read_end_port(fabric_.origin, info);
  }

  NodeId add_node(const NodeInfo& info, const DirectedRoute& route) {
    const auto id = static_cast<NodeId>(fabric_.nodes.size());
    Node& node = fabric_.nodes.emplace_back();
    node.guid = Guid{info.node_guid};
    node.system_guid = Guid{info.sys_guid};
    node.type = type_of(info);
    node.vendor_id = node_info::vendor_id.get(info);
    node.device_id = info.device_id;
    node.ports.resize(info.num_ports + 1U);
    node.route = route;
    known_.emplace(node.guid.value, id);
    const PortRef at{id, node.is_switch() ? PortNumber{0} : entry_port(info)};
    ask<NodeDescription>(route, 0, [this, at](const Reply& reply) {
      if (!reply.ok()) return note_gap(at, reply.describe("NodeDescription"));
      fabric_.nodes[at.node].description = text_of(reply.attribute<NodeDescription>().description);
    });
    return id;
  }

  void read_end_port(PortRef at, const NodeInfo& info) {
    fabric_.port(at).guid = Guid{info.port_guid};
    read_port(at);
  }

  void read_port(PortRef at) {
    ask<PortInfo>(route_to(at), at.port, [this, at](const Reply& reply) {
      if (reply.ok()) {
        take_port_info(at, reply.attribute<PortInfo>());
      } else {
        note_gap(at, reply.describe("PortInfo"));
      }
      go_on_from(at);
    });
  }

  void take_port_info(PortRef at, PortInfo info) {
    const Node& node = fabric_.nodes[at.node];
    model::Port& port = fabric_.port(at);
    info.m_key = 0;
    port.info = info;
    if (!node.is_switch() || at.port == 0) {
      port.lid = assigned_lid(info.base_lid);
      port.lmc = static_cast<std::uint8_t>(port_info::lmc.get(info));
    }
    if (at.port == 0 || !has_link(info)) return;
    port.rate.width = Width{info.link_width_active};
    // Without port 0's capabilities, a switch's speed fields cannot be told apart.
    const auto& capabilities = node.end_port(at.port).info;
    if (!capabilities) return;
    const Speed speed = active_speed(info, *capabilities);
    if (speed != qdr || !may_run_fdr10(node.vendor_id.value_or(0), node.device_id.value_or(0))) {
      port.rate.speed = speed;
      return;
    }
    ask<MlnxExtPortInfo>(route_to(at), at.port, [this, at](const Reply& reply) {
      const bool lacks_attribute =
          reply.status == status::unsupported_attribute || reply.status == status::unsupported_method;
      if (!reply.ok() && !lacks_attribute) return note_gap(at, reply.describe("MlnxExtPortInfo"));
      fabric_.port(at).rate.speed = reply.ok() && runs_fdr10(reply.attribute<MlnxExtPortInfo>()) ? fdr10 : qdr;
    });
  }

  void go_on_from(PortRef at) {
    const Node& node = fabric_.nodes[at.node];
    if (at.port == 0) {
      for (unsigned number = 1; number <= node.port_count(); ++number)
        read_port({at.node, static_cast<PortNumber>(number)});
      return;
    }
    const auto& info = fabric_.port(at).info;
    // A port that could not be read may have a link all the same.
    if ((!node.is_switch() && at != fabric_.origin) || (info && !has_link(*info)) || is_way_in(at)) return;
    const DirectedRoute route = route_to(at);
    if (route.is_full()) return note_gap(at, "what lies beyond is out of a directed route's reach");
    ask<NodeInfo>(route.then(at.port), 0, [this, at](const Reply& reply) { meet_neighbour(at, reply); });
  }

  /// Every other cable between switches is crossed both ways: only that shows two devices with one GUID.
  bool is_way_in(PortRef at) const { return at.node != fabric_.origin.node && ways_in_.at(at.node) == at.port; }

  void meet_neighbour(PortRef from, const Reply& reply) {
    if (!reply.ok()) {
      const char* const trouble = reply.outcome == engine::Outcome::no_reply ? "is silent" : "could not be read";
      if (fabric_.port(from).info)
        note_gap(from, fmt::format("the node behind this port {}: {}", trouble, reply.describe("NodeInfo")));
      return;
    }
    const auto info = reply.attribute<NodeInfo>();
    if (!is_sensible(info, false))
      return note_gap(from, "the node behind this port sent a NodeInfo that makes no sense");
    const auto known = known_.find(info.node_guid);
    const bool is_new = known == known_.end();
    const PortRef to{is_new ? static_cast<NodeId>(fabric_.nodes.size()) : known->second, entry_port(info)};
    if (contradicts(from, to, info)) {
      return note_gap(from,
                      fmt::format("leads to port {} of {}, which contradicts what was seen before: two nodes have "
                                  "one GUID, or a cable moved during the sweep",
                                  to.port, to_string(Guid{info.node_guid})),
                      Guid{info.node_guid});
    }
    if (is_new) ways_in_[add_node(info, route_to(from).then(from.port))] = to.port;
    fabric_.connect(from, to);
    const PortRef end_port{to.node, fabric_.nodes[to.node].is_switch() ? PortNumber{0} : to.port};
    if (!fabric_.port(end_port).guid) read_end_port(end_port, info);
  }

  bool contradicts(PortRef from, PortRef to, const NodeInfo& info) const {
    if (fabric_.port(from).peer.value_or(to) != to) return true;
    if (to.node == fabric_.nodes.size()) return false;
    const Node& node = fabric_.nodes[to.node];
    return node.type != type_of(info) || node.port_count() != info.num_ports ||
           fabric_.port(to).peer.value_or(from) != from;
  }

  void note_dead_cables() {
    for (NodeId id = 0; id < fabric_.nodes.size(); ++id) {
      for (const PortNumber number : fabric_.nodes[id].linked_ports()) {
        const auto& info = fabric_.port({id, number}).info;
        if (!info || has_link(*info)) continue;
        note_gap({id, number},
                 "reads as down, yet was reached through its cable: the link changed during the sweep, "
                 "or two nodes have one GUID",
                 fabric_.nodes[id].guid);
      }
    }
  }

  engine::Engine& engine_;
  model::Fabric fabric_;
  std::unordered_map<std::uint64_t, NodeId> known_;
  std::unordered_map<NodeId, PortNumber> ways_in_;
};

}  // namespace

model::Fabric discover(engine::Engine& engine, const model::NodeNames& names) {
  model::Fabric fabric = Discovery(engine).run();
  names.apply(fabric);
  return fabric;
}

}  // namespace ibsh::collect
