#include "model/diff.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "model/cable_changes.h"
#include "model/name_index.h"
#include "model/names.h"
#include "model/reading.h"

namespace ibsh::model {
namespace {

using enum Change::Kind;

void list_lone_nodes(Change::Kind kind, const Side& side, const std::vector<bool>& hidden, Unseen& unseen,
                     std::vector<Change>& changes) {
  for (const NodeId id : side.fabric().nodes_in_order()) {
    const Node& node = side.node(id);
    if (hidden[id]) unseen.nodes.push_back(node.name);
    if (hidden[id] || side.partner(id)) continue;
    Change& change = changes.emplace_back(change_at(kind, node));
    Value& place = kind == node_removed ? change.before : change.after;
    const auto linked = node.linked_ports();
    const auto peer = linked.size() == 1 ? node.ports[linked.front()].peer : std::nullopt;
    place = peer ? numbered_name(side.fabric(), *peer) : counted(linked.size(), "cable");
    if (!peer) continue;
    change.port = linked.front();
    set_peer(change, side.fabric(), *peer);
  }
}

bool is_named(const Node& node) { return node.description && !trim(*node.description).empty(); }

class NodeComparison {
 public:
  NodeComparison(const Side& before, const Side& after, std::vector<Change>& changes)
      : before_(before), after_(after), changes_(changes) {}

  void compare(NodeId id) {
    const Node& is = after_.node(id);
    const Node& was = before_.node(*after_.partner(id));
    if (!is_same_device(was, is)) {
      compare_identities(was, is);
      return;
    }
    // The ports of one adapter, as nodes of a port report, have one name between them.
    if (before_.partner(*after_.partner(id)) == id && is_named(was) && is_named(is) && was.name != is.name)
      add(change_at(node_renamed, is), was.name, is.name);
    for (unsigned number = 0; number <= (is.is_switch() ? 0U : is.port_count()); ++number)
      compare_lids({id, static_cast<PortNumber>(number)});
  }

 private:
  void add(Change change, Value before, Value after) {
    change.before = std::move(before);
    change.after = std::move(after);
    changes_.push_back(std::move(change));
  }

  void compare_identities(const Node& was, const Node& is) {
    const bool is_other_name = is_named(was) && is_named(is) && !names_agree(was.name, is.name);
    if (was.guid == no_guid || is.guid == no_guid) {
      if (is_other_name) add(change_at(node_replaced, is), was.name, is.name);
      return;
    }
    const auto identity = [&](const Node& node) {
      return is_other_name ? fmt::format("{} ({})", to_string(node.guid), node.name) : to_string(node.guid);
    };
    add(change_at(node_replaced, is), identity(was), identity(is));
  }

  void compare_lids(PortRef at) {
    const PortRef old_at = *after_.partner(at);
    if (old_at.port > before_.node(old_at.node).port_count()) return;
    const Port& was = before_.fabric().port(old_at);
    const Port& is = after_.fabric().port(at);
    // Without PortInfo, no LID may only mean that none is known.
    if (was.lid == is.lid || (!was.lid && !was.info) || (!is.lid && !is.info)) return;
    add(change_at(lid_changed, after_.node(at.node), at.port), was.lid.value_or(Lid{}), is.lid.value_or(Lid{}));
  }

  const Side& before_;
  const Side& after_;
  std::vector<Change>& changes_;
};

void compare_reading(const Samples& old_rows, const Fabric& before, NodeId old_id, const Fabric& after, NodeId id,
                     Differences& out) {
  const Reading& reading = old_rows.reading();
  const Samples* new_rows = samples_of(after, reading.topic);
  if (!reading.change || new_rows == nullptr) return;
  const Node& node = after.nodes[id];
  for (const PortNumber port : reading.subjects_in(node)) {
    if (port >= before.nodes[old_id].ports.size()) continue;
    const auto was = old_rows.places_of(before.key({old_id, port}));
    const auto is = new_rows->places_of(after.key({id, port}));
    if (was.first == was.second) continue;
    if (is.first == is.second) {
      out.unread_after.readings[reading.change->noun].push_back(port == 0 ? node.name : after.label({id, port}));
    } else if (is_same_device(before.nodes[old_id], node)) {
      const auto texts = reading.change->describe(old_rows.row(was.first), new_rows->row(is.first));
      if (!texts) continue;
      out.changes.push_back({reading_changed, node.guid, node.name, port == 0 ? std::nullopt : std::optional(port),
                             texts->first, texts->second});
      out.changes.back().declared_name = reading.change->name;
    }
  }
}

}  // namespace

std::string_view name_of(const Change& change) {
  switch (change.kind) {
    case node_removed: return "node_removed";
    case link_removed: return "link_removed";
    case link_degraded: return "link_degraded";
    case link_moved: return "link_moved";
    case node_replaced: return "node_replaced";
    case node_added: return "node_added";
    case link_added: return "link_added";
    case link_improved: return "link_improved";
    case node_renamed: return "node_renamed";
    case reading_changed: return change.declared_name;
    case lid_changed: break;
  }
  return "lid_changed";
}

Differences compare(const Fabric& before, const Fabric& after) {
  Side old_side(before);
  Side new_side(after);
  pair_nodes(old_side, new_side);
  const std::vector<bool> unread_after = hidden_nodes(old_side, new_side);
  const std::vector<bool> unread_before = hidden_nodes(new_side, old_side);

  Differences out;
  list_lone_nodes(node_removed, old_side, unread_after, out.unread_after, out.changes);
  list_lone_nodes(node_added, new_side, unread_before, out.unread_before, out.changes);
  compare_cables(old_side, new_side, unread_after, unread_before, out);
  NodeComparison nodes(old_side, new_side, out.changes);
  for (const NodeId id : after.nodes_in_order()) {
    const auto partner = new_side.partner(id);
    if (!partner) continue;
    nodes.compare(id);
    for (const auto& entry : before.readings) compare_reading(*entry.second, before, *partner, after, id, out);
  }
  std::ranges::stable_sort(out.changes, {}, &Change::kind);
  return out;
}

}  // namespace ibsh::model
