#include "collect/recheck.h"

#include "base/text.h"
#include "collect/directed_reader.h"

namespace ibsh::collect {
namespace {

using model::PortRef;

std::size_t depth_of(const model::Fabric& fabric, PortRef at) {
  const auto& route = fabric.nodes[at.node].route;
  return route ? route->hops().size() : 0;
}

bool is_same_port(const wire::PortInfo& was, const wire::PortInfo& is, bool is_end_port) {
  using namespace wire;
  const auto address = [](const PortInfo& info) {
    return std::tuple(info.base_lid.value(), port_info::lmc.get(info), info.master_sm_base_lid.value(),
                      info.capability_mask & capability::is_sm);
  };
  const auto link = [](const PortInfo& info) {
    return std::tuple(state_of(info), info.link_width_active, port_info::speed_active.get(info),
                      port_info::speed_ext_active.get(info), port_info::speed_ext2_active.get(info));
  };
  const auto is_disabled = [](const PortInfo& info) { return phys_state_of(info) == PhysState::disabled; };
  return has_link(was) == has_link(is) && is_disabled(was) == is_disabled(is) &&
         (!has_link(is) || link(was) == link(is)) && (!is_end_port || address(was) == address(is));
}

class Rechecker {
 public:
  Rechecker(engine::Engine& engine, const engine::Settings& settings, model::Fabric& fabric)
      : fabric_(fabric), reader_(engine, fabric, settings) {}

  /// In small groups, since what lies behind a link that has gone costs a timeout each.
  bool passes(std::vector<PortRef> ports, void (Rechecker::*ask)(PortRef)) {
    constexpr std::size_t group_size = 512;
    std::ranges::stable_sort(ports, {}, [this](PortRef at) { return depth_of(fabric_, at); });
    for (std::size_t i = 0; i < ports.size() && is_same_; ++i) {
      (this->*ask)(ports[i]);
      if ((i + 1) % group_size == 0 || i + 1 == ports.size() ||
          depth_of(fabric_, ports[i + 1]) != depth_of(fabric_, ports[i]))
        reader_.run("checking the links");
    }
    return is_same_;
  }

  void ask_port(PortRef at) {
    reader_.ask(at, wire::PortInfo::id, at.port, [this, at](const engine::Reply& reply) {
      const auto& was = fabric_.port(at).info;
      is_same_ &=
          reply.ok() && was &&
          is_same_port(*was, reply.attribute<wire::PortInfo>(), at.port == 0 || !fabric_.nodes[at.node].is_switch());
    });
  }

  void ask_across(PortRef at) {
    reader_.ask_across(at, 0, [this, at](const engine::Reply& reply) {
      const auto& peer = fabric_.port(at).peer;
      is_same_ &= reply.ok() == peer.has_value();
      if (!reply.ok() || !peer) return;
      const auto info = reply.attribute<wire::NodeInfo>();
      is_same_ &= Guid{info.node_guid} == fabric_.nodes[peer->node].guid && wire::entry_port(info) == peer->port;
    });
  }

  void ask_description(PortRef at) {
    reader_.ask(at, wire::NodeDescription::id, 0, [this, at](const engine::Reply& reply) {
      is_same_ &= reply.ok() && printable(wire::text_of(reply.attribute<wire::NodeDescription>().description)) ==
                                    printable(fabric_.nodes[at.node].description.value_or(""));
    });
  }

 private:
  model::Fabric& fabric_;
  DirectedReader reader_;
  bool is_same_ = true;
};

}  // namespace

Recheck recheck_of_links(const model::Fabric& fabric) {
  Recheck recheck;
  for (model::NodeId id = 0; id < fabric.nodes.size(); ++id) {
    const model::Node& node = fabric.nodes[id];
    if (node.is_switch()) recheck.ports.push_back({id, 0});
    for (const PortNumber number : node.linked_ports()) {
      const PortRef at{id, number};
      const auto& peer = node.ports[number].peer;
      const bool is_nearer_end = peer && fabric.nodes[peer->node].is_switch() &&
                                 std::pair(depth_of(fabric, at), at) <= std::pair(depth_of(fabric, *peer), *peer);
      if (!node.is_switch() || !peer || is_nearer_end) recheck.ports.push_back(at);
      if (!peer && (node.is_switch() || at == fabric.origin)) recheck.crossings.push_back(at);
    }
  }
  return recheck;
}

bool is_unchanged(engine::Engine& engine, const engine::Settings& settings, model::Fabric& fabric,
                  const Recheck& recheck) {
  Rechecker rechecker(engine, settings, fabric);
  return rechecker.passes(recheck.ports, &Rechecker::ask_port) &&
         rechecker.passes(recheck.crossings, &Rechecker::ask_across) &&
         rechecker.passes(recheck.descriptions, &Rechecker::ask_description);
}

}  // namespace ibsh::collect
