#include "collect/discovery.h"

#include "collect/cabling.h"
#include "collect/directed_reader.h"
#include "mgmt/smp.h"
#include "model/lid_owners.h"
#include "model/planes.h"

namespace ibsh::collect {
namespace {

using engine::Reply;
using model::Gap;
using model::Node;
using model::NodeId;
using model::PortRef;
using namespace wire;

constexpr std::string_view discovering = "discovering";

bool is_sensible(const NodeInfo& info, bool is_local) {
  const NodeType type = type_of(info);
  const PortNumber least_entry = is_local && type == NodeType::switch_node ? 0 : 1;
  return type >= NodeType::ca && type <= NodeType::router && entry_port(info) >= least_entry &&
         entry_port(info) <= info.num_ports;
}

/// Hung firmware answers with all zeros or all ones, which must not pass for a port that is down.
bool is_sensible(const PortInfo& info) {
  return !std::ranges::all_of(bytes_of(info), [&](std::uint8_t byte) { return byte == bytes_of(info).front(); }) &&
         phys_state_of(info) <= PhysState::test;
}

class Discovery {
 public:
  Discovery(engine::Engine& engine, const engine::Settings& settings)
      : engine_(engine), reader_(engine, fabric_, settings), cabling_(fabric_, reader_.paths()) {}

  model::Fabric run() && {
    meet_local_node();
    reader_.run(discovering);
    while (const auto from = cabling_.take_dispute()) {
      settle(*from);
      reader_.run(discovering);
    }
    note_unanswered();
    if (!fabric_.doubtful_routes.empty()) reader_.paths().reroute();
    fabric_.topics = {model::Topic::ports};
    std::ranges::stable_sort(fabric_.gaps, {}, &Gap::at);
    return std::move(fabric_);
  }

 private:
  void note_gap(PortRef at, std::string what, Gap::Kind kind = Gap::Kind::unread, std::optional<Guid> disputed = {}) {
    fabric_.gaps.emplace_back(at, std::move(what), disputed, kind);
  }

  void meet_local_node() {
    Reply reply;
    engine_.submit(mgmt::smp_request(DirectedRoute(), Method::get, NodeInfo::id),
                   [&](const Reply& got) { reply = got; });
    engine_.run(discovering);
    const std::string local = "the local port " + engine_.port().label();
    if (!reply.ok()) fail(reply.error_kind(), "{}: {}", local, reply.describe("NodeInfo"));
    const auto info = reply.attribute<NodeInfo>();
    if (!is_sensible(info, true)) fail(ErrorKind::io, "{}: its NodeInfo makes no sense", local);
    fabric_.origin = {cabling_.add_node(info, {}),
                      type_of(info) == NodeType::switch_node ? PortNumber{0} : entry_port(info)};
    read_description(fabric_.origin);
    read_end_port(fabric_.origin, info);
  }

  void read_description(PortRef at) {
    reader_.ask(at, NodeDescription::id, 0, [this, at](const Reply& reply) {
      if (!reply.ok()) {
        note_gap(at, reply.describe("NodeDescription"));
        return;
      }
      fabric_.nodes[at.node].description = text_of(reply.attribute<NodeDescription>().description);
    });
  }

  void read_end_port(PortRef at, const NodeInfo& info) {
    fabric_.port(at).guid = Guid{info.port_guid};
    read_port(at);
  }

  void read_port(PortRef at) {
    reader_.ask(at, PortInfo::id, at.port, [this, at](const Reply& reply) {
      if (!reply.ok()) {
        note_gap(at, reply.describe("PortInfo"));
      } else if (!is_sensible(reply.attribute<PortInfo>())) {
        note_gap(at, "its PortInfo makes no sense");
      } else {
        take_port_info(at, reply.attribute<PortInfo>());
      }
      go_on_from(at);
    });
  }

  void take_port_info(PortRef at, PortInfo info) {
    model::Port& port = fabric_.port(at);
    if (port.info && has_link(*port.info) && !has_link(info) && fallen_.insert(at).second) {
      note_gap(at, "its link went down during the sweep", Gap::Kind::changed);
      fallen_.insert(port.peer.value_or(at));
    }
    info.m_key = 0;
    port.info = info;
    port.rate = {};
    if (!fabric_.nodes[at.node].is_switch() || at.port == 0) {
      port.lid = assigned_lid(info.base_lid);
      port.lmc = static_cast<std::uint8_t>(port_info::lmc.get(info));
    }
    if (at.port == 0) return;
    cabling_.note_link(at, has_link(info));
    if (has_link(info)) take_rate(at, info);
  }

  void take_rate(PortRef at, const PortInfo& info) {
    const Node& node = fabric_.nodes[at.node];
    fabric_.port(at).rate.width = Width{info.link_width_active};
    // Without port 0's capabilities, a switch's speed fields cannot be told apart.
    const auto& capabilities = node.end_port(at.port).info;
    if (!capabilities) return;
    const Speed speed = active_speed(info, *capabilities);
    if (speed != qdr || !may_run_fdr10(node.vendor_id.value_or(0), node.device_id.value_or(0))) {
      fabric_.port(at).rate.speed = speed;
      return;
    }
    reader_.ask(at, MlnxExtPortInfo::id, at.port, [this, at](const Reply& reply) {
      const bool lacks_attribute =
          reply.status == status::unsupported_attribute || reply.status == status::unsupported_method;
      if (!reply.ok() && !lacks_attribute) {
        note_gap(at, reply.describe("MlnxExtPortInfo"));
        return;
      }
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
    // A port that could not be read may have a link all the same. Every cable between switches but a switch's way in
    // is crossed both ways: only that shows two devices with one GUID.
    if ((!node.is_switch() && at != fabric_.origin) || (info && !has_link(*info)) || ways_in_.contains(at)) return;
    if (reader_.paths().route_to(at).is_full()) {
      note_gap(at, "what lies beyond is out of a directed route's reach");
      return;
    }
    look_across(at);
  }

  void look_across(PortRef from, unsigned losses = 0) {
    const DirectedRoute way = reader_.paths().route_to(from);
    reader_.ask_across(from, losses, [=, this](const Reply& reply) {
      if (is_lost(reply)) {
        look_again(from, losses + 1, way, reply);
        return;
      }
      meet_neighbour(from, reply);
    });
  }

  /// Reading the port again tells a silent neighbour from a link that has gone down and from a dead way to here.
  void look_again(PortRef from, unsigned losses, const DirectedRoute& way, const Reply& lost) {
    const auto go_on = [=, this] {
      const bool deserves_detour = losses == reader_.tries() && reader_.paths().route_to(from) != way;
      if (losses < reader_.tries() || deserves_detour) {
        look_across(from, losses);
        return;
      }
      meet_neighbour(from, lost);
    };
    if (!fabric_.port(from).info) {
      go_on();
      return;
    }
    reader_.ask(from, PortInfo::id, from.port, [=, this](const Reply& reply) {
      if (!reply.ok()) {
        note_gap(from, "its node stopped answering: " + reply.describe("PortInfo"));
        return;
      }
      if (has_link(reply.attribute<PortInfo>())) {
        go_on();
        return;
      }
      take_port_info(from, reply.attribute<PortInfo>());
    });
  }

  void meet_neighbour(PortRef from, const Reply& reply) {
    if (!reply.ok()) {
      if (fabric_.port(from).info) unanswered_[from] = reply;
      return;
    }
    const auto info = reply.attribute<NodeInfo>();
    if (!is_sensible(info, false)) {
      note_gap(from, "the node behind this port sent a NodeInfo that makes no sense");
      return;
    }
    cabling_.note_sighting(from, info);
    if (fabric_.port(from).peer) return;
    if (cabling_.nodes_with(Guid{info.node_guid}).empty()) {
      add_neighbour(from);
    } else if (!join_known_node(from)) {
      cabling_.add_dispute(from);
    }
  }

  PortRef add_neighbour(PortRef from) {
    const NodeInfo info = *cabling_.sighting(from);
    const DirectedRoute way = reader_.paths().route_to(from);
    const PortRef to{cabling_.add_node(info, way.is_full() ? way : way.then(from.port)), entry_port(info)};
    ways_in_.insert(to);
    read_description(type_of(info) == NodeType::switch_node ? PortRef{to.node, 0} : to);
    join(from, to);
    return to;
  }

  bool join_known_node(PortRef from) {
    const auto to = cabling_.find_far_end(from);
    if (!to) return false;
    if (fabric_.nodes[to->node].is_switch() || !second_ports_.insert(*to).second) {
      join(from, *to);
      return true;
    }
    // An adapter passes nothing on, but it can say whether its other port has a link. If not, this is a twin's.
    reader_.ask(*to, PortInfo::id, to->port, [this, from, to](const Reply& reply) {
      if (reply.ok() && !fabric_.port(*to).peer) cabling_.note_link(*to, has_link(reply.attribute<PortInfo>()));
      cabling_.add_dispute(from);
    });
    return true;
  }

  void join(PortRef from, PortRef to) {
    cabling_.connect(from, to);
    const PortRef end_port{to.node, fabric_.nodes[to.node].is_switch() ? PortNumber{0} : to.port};
    if (!fabric_.port(end_port).guid) read_end_port(end_port, *cabling_.sighting(from));
  }

  /// Nothing known can be what `from` saw: either the fabric has changed meanwhile, or that node is a twin.
  void settle(PortRef from) {
    if (join_known_node(from)) return;
    const NodeInfo seen = *cabling_.sighting(from);
    const Guid guid{seen.node_guid};
    const PortRef rival{cabling_.nodes_with(guid).front(), entry_port(seen)};
    if (!settled_.insert(from).second) return;
    const bool is_confirmed = cabling_.nodes_with(guid).size() > 1 || (read_again(from) && read_again(rival));
    if (fabric_.port(from).peer || cabling_.sighting(from) == nullptr || join_known_node(from)) return;
    // Taking a lookalike for a twin could copy the whole fabric, over and over.
    const bool is_lookalike = type_of(seen) == NodeType::switch_node && cabling_.has_lookalike(from);
    if (!is_confirmed || is_lookalike || cabling_.sighting(from)->node_guid != seen.node_guid) {
      note_gap(from,
               fmt::format("leads to port {} of {}, which contradicts what was seen before: a cable moved during "
                           "the sweep, or two nodes have one GUID",
                           rival.port, to_string(guid)),
               Gap::Kind::changed, guid);
      return;
    }
    note_gap(add_neighbour(from), fmt::format("another node has its GUID {} too", to_string(guid)), Gap::Kind::twin,
             guid);
  }

  /// Whether a port, and what is behind it, could be read anew.
  bool read_again(PortRef at) {
    const Node& node = fabric_.nodes[at.node];
    if (at.port > node.port_count()) return true;
    const std::size_t failures = fabric_.gaps.size() + unanswered_.size();
    bool has_answered = true;
    if (node.is_switch() || at == fabric_.origin) {
      ways_in_.erase(at);
      read_port(at);
    } else {
      reader_.ask(at, PortInfo::id, at.port, [&](const Reply& reply) {
        has_answered = reply.ok();
        if (has_answered) cabling_.note_link(at, has_link(reply.attribute<PortInfo>()));
      });
    }
    reader_.run(discovering);
    return has_answered && (!fabric_.port(at).info ? cabling_.sighting(at) != nullptr || !fabric_.port(at).peer
                                                   : failures == fabric_.gaps.size() + unanswered_.size());
  }

  void note_unanswered() {
    for (const auto& [from, reply] : unanswered_) {
      const bool was_brief = reply.outcome == engine::Outcome::no_reply && !reader_.has_waited_out(from);
      const std::string why = reply.describe("NodeInfo") + (was_brief ? " in a brief wait" : "");
      if (fabric_.port(from).peer) {
        note_gap(from, "its cable could be crossed only from the other end: " + why);
      } else {
        const char* const trouble = reply.outcome == engine::Outcome::no_reply ? "is silent" : "could not be read";
        note_gap(from, fmt::format("the node behind this port {}: {}", trouble, why), Gap::Kind::silent);
      }
    }
  }

  engine::Engine& engine_;
  model::Fabric fabric_;
  DirectedReader reader_;
  Cabling cabling_;
  std::set<PortRef> ways_in_;
  std::set<PortRef> second_ports_;  ///< of adapters, already asked about through their first
  std::set<PortRef> settled_;
  std::set<PortRef> fallen_;  ///< both ends of the links that were seen to go down
  std::map<PortRef, Reply> unanswered_;
};

/// A LID that two ports hold is left out.
engine::LidDirectory directory_of(const model::Fabric& fabric) {
  const model::LidOwners owners(fabric);
  engine::LidDirectory directory;
  for (NodeId id = 0; id < fabric.nodes.size(); ++id) {
    for (std::size_t number = 0; number < fabric.nodes[id].ports.size(); ++number) {
      const PortRef at{id, static_cast<PortNumber>(number)};
      const model::Port& port = fabric.port(at);
      if (!port.lid || !port.guid || owners.of(*port.lid).size() > 1) continue;
      const auto [first, last] = model::lid_range(*port.lid, port.lmc);
      directory.add({first, last, *port.guid, fabric.route_to(at)});
    }
  }
  return directory;
}

}  // namespace

model::Fabric discover(engine::Engine& engine, const model::NodeNames& names, const engine::Settings& settings) {
  model::Fabric fabric = Discovery(engine, settings).run();
  names.apply(fabric);
  number_planes(fabric);
  if (engine.uses_directory()) engine.set_directory(directory_of(fabric));
  return fabric;
}

}  // namespace ibsh::collect
