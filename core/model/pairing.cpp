#include "model/pairing.h"

#include <algorithm>

#include "base/text.h"
#include "model/name_index.h"
#include "model/target.h"

namespace ibsh::model {
namespace {

/// The values that have their key to themselves.
template <class Key, class Value>
class UniqueKeys {
 public:
  void add(const Key& key, Value value) {
    if (const auto [entry, added] = values_.emplace(key, value); !added) entry->second.reset();
  }

  template <class Visit>
  void for_each_shared(const UniqueKeys& other, Visit visit) const {
    for (const auto& [key, value] : values_) {
      const auto found = other.values_.find(key);
      if (value && found != other.values_.end() && found->second) visit(*value, *found->second);
    }
  }

 private:
  std::map<Key, std::optional<Value>> values_;
};

class Pairing {
 public:
  Pairing(Side& before, Side& after) : before_(before), after_(after) {}

  void run() {
    pair_by([](const Node& node) { return node.guid != no_guid ? to_string(node.guid) : ""; });
    port_guids(before_).for_each_shared(port_guids(after_), [this](PortRef a, PortRef b) { pair_ports(a, b); });
    // Each rule gives the others new neighbours to go by. The weakest has its turn only when the rest are spent.
    while (pair_by_place(Likeness::guid) || pair_by_place(Likeness::name) || pair_by(name_key) ||
           pair_by(host_name_key) || pair_by_place(Likeness::none)) {
    }
  }

 private:
  enum class Likeness { guid, name, none };

  static std::string name_key(const Node& node) { return lowercase(node.name); }

  static std::string host_name_key(const Node& node) { return lowercase(host_name(node.name)); }

  static UniqueKeys<Guid, PortRef> port_guids(const Side& side) {
    UniqueKeys<Guid, PortRef> ports;
    for (NodeId id = 0; id < side.fabric().nodes.size(); ++id) {
      if (side.node(id).is_switch()) continue;
      for (const PortNumber number : side.node(id).linked_ports()) {
        if (const auto guid = side.node(id).ports[number].guid) ports.add(*guid, {id, number});
      }
    }
    return ports;
  }

  void pair(NodeId a, NodeId b) {
    if (!before_.partner(a)) before_.set_partner(a, b);
    if (!after_.partner(b)) after_.set_partner(b, a);
  }

  void pair_ports(PortRef a, PortRef b) {
    // GUIDs that tell a different story for the node and for the port are left to the node's.
    if (before_.partner(a.node) && after_.partner(b.node)) return;
    pair(a.node, b.node);
    before_.set_partner(a, b);
    after_.set_partner(b, a);
  }

  bool pair_by(std::string (*key_of)(const Node&)) {
    const auto keys = [&](const Side& side) {
      UniqueKeys<std::pair<bool, std::string>, NodeId> nodes;
      for (NodeId id = 0; id < side.fabric().nodes.size(); ++id) {
        std::string key = side.partner(id) ? "" : key_of(side.node(id));
        if (!key.empty()) nodes.add({side.node(id).is_switch(), std::move(key)}, id);
      }
      return nodes;
    };
    bool has_paired = false;
    keys(before_).for_each_shared(keys(after_), [&](NodeId a, NodeId b) {
      if (key_of == host_name_key && !names_agree(before_.node(a).name, after_.node(b).name)) return;
      pair(a, b);
      has_paired = true;
    });
    return has_paired;
  }

  /// The unpaired node that is now at the end of most of this one's cables.
  std::optional<NodeId> successor(NodeId id, Likeness likeness) const {
    const Node& node = before_.node(id);
    std::map<NodeId, unsigned> votes;
    for (const Port& port : node.ports) {
      const auto neighbour = port.peer ? before_.partner(*port.peer) : std::nullopt;
      if (!neighbour || neighbour->port > after_.node(neighbour->node).port_count()) continue;
      const auto there = after_.fabric().port(*neighbour).peer;
      if (!there || after_.partner(there->node)) continue;
      const Node& candidate = after_.node(there->node);
      const bool is_alike = likeness == Likeness::none ||
                            (likeness == Likeness::guid ? node.guid != no_guid && node.guid == candidate.guid
                                                        : names_agree(node.name, candidate.name));
      if (is_alike && candidate.is_switch() == node.is_switch()) ++votes[there->node];
    }
    const auto best = std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; });
    return best != votes.end() ? std::optional(best->first) : std::nullopt;
  }

  bool pair_by_place(Likeness likeness) {
    bool has_paired = false;
    for (NodeId id = 0; id < before_.fabric().nodes.size(); ++id) {
      const auto found = before_.partner(id) ? std::nullopt : successor(id, likeness);
      if (found) pair(id, *found);
      has_paired |= found.has_value();
    }
    return has_paired;
  }

  Side& before_;
  Side& after_;
};

}  // namespace

std::set<PortRef> open_ends(const Fabric& fabric) {
  std::set<PortRef> ends;
  for (const Gap& gap : fabric.gaps) {
    const Port& port = fabric.port(gap.at);
    if (gap.at.port != 0 && !port.peer && !port.info) ends.insert(gap.at);
  }
  for (NodeId id = 0; id < fabric.nodes.size(); ++id) {
    for (const PortNumber number : fabric.nodes[id].linked_ports()) {
      if (!fabric.port({id, number}).peer) ends.insert({id, number});
    }
  }
  return ends;
}

Side::Side(const Fabric& whole) : fabric_(whole), partners_(whole.nodes.size()), open_ends_(open_ends(whole)) {}

std::optional<PortRef> Side::partner(PortRef at) const {
  if (const auto found = port_partners_.find(at); found != port_partners_.end()) return found->second;
  return partners_[at.node] ? std::optional(PortRef{*partners_[at.node], at.port}) : std::nullopt;
}

bool Side::knows_cable_at(PortRef at) const {
  if (open_ends_.empty()) return true;
  if (node(at.node).is_switch()) return !open_ends_.contains(at);
  // An adapter's port is read only through its own cable, which may come from a part that was not read.
  return at.port <= node(at.node).port_count() && fabric_.port(at).peer;
}

void pair_nodes(Side& before, Side& after) { Pairing(before, after).run(); }

bool is_same_device(const Node& a, const Node& b) {
  const auto has_guid = [](const Node& node, Guid guid) {
    return std::ranges::count(node.ports, guid, &Port::guid) > 0;
  };
  return a.guid != no_guid && (a.guid == b.guid || has_guid(a, b.guid) || has_guid(b, a.guid));
}

}  // namespace ibsh::model
