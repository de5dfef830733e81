#include "model/cable_changes.h"

#include <fmt/format.h>

#include "model/names.h"
#include "model/traits.h"

namespace ibsh::model {
namespace {

using enum Change::Kind;

Link reversed(const Link& link) { return {link.b, link.a}; }

std::optional<PortRef> peer_at(const Fabric& fabric, PortRef at) {
  return at.port <= fabric.nodes[at.node].port_count() ? fabric.port(at).peer : std::nullopt;
}

template <class Code>
bool is_below(const std::optional<Code>& a, const std::optional<Code>& b) {
  return a && b && rank(*a) && rank(*b) && rank(*a) < rank(*b);
}

bool tells_more(const wire::Rate& a, const wire::Rate& b) { return (a.width && !b.width) || (a.speed && !b.speed); }

std::optional<Guid> known_guid(const Node& node) {
  return node.guid != no_guid ? std::optional(node.guid) : std::nullopt;
}

Change change_of(Change::Kind kind, const Fabric& fabric, const Link& link) {
  Change change = change_at(kind, fabric.nodes[link.a.node], link.a.port);
  set_peer(change, fabric, link.b);
  return change;
}

/// The cables of one side that the other is known to lack.
struct Leftovers {
  std::vector<Link> links;
  std::set<PortRef> ends;  ///< of those that no move has explained yet

  bool has(const Link& link) const { return ends.contains(link.a); }
  void erase(const Link& link) {
    ends.erase(link.a);
    ends.erase(link.b);
  }
};

Leftovers leftovers(const Side& side, const Side& other, Unseen& unseen) {
  Leftovers left;
  for (const Link& link : side.fabric().links()) {
    const auto a = side.partner(link.a);
    const auto b = side.partner(link.b);
    if (a && b && peer_at(other.fabric(), *a) == b) continue;
    if ((a && other.knows_cable_at(*a)) || (b && other.knows_cable_at(*b))) {
      left.links.push_back(link);
      left.ends.insert({link.a, link.b});
    } else if (a && b) {
      unseen.cables.push_back(fmt::format("{} to {}", side.fabric().label(link.a), side.fabric().label(link.b)));
    }
  }
  return left;
}

class CablePairing {
 public:
  CablePairing(const Side& before, const Side& after, Differences& out)
      : before_(before),
        after_(after),
        gone_(leftovers(before, after, out.unread_after)),
        come_(leftovers(after, before, out.unread_before)) {}

  std::vector<CablePair> run() && {
    for (const Link& link : before_.fabric().links()) {
      const auto now = cable_now_at(link.a);
      if (now && now->b == before_.partner(link.b)) pairs_.push_back({link, now});
    }
    for (const Anchor anchor : {Anchor::adapter, Anchor::same_neighbour, Anchor::any}) {
      for (const Link& link : gone_.links) {
        try_move(link, anchor);
        try_move(reversed(link), anchor);
      }
    }
    for (const Link& link : gone_.links) {
      if (gone_.has(link)) pairs_.push_back({.was = link});
    }
    for (const Link& link : come_.links) {
      if (come_.has(link)) pairs_.push_back({.is = link});
    }
    return std::move(pairs_);
  }

 private:
  /// Which end of a cable is taken to have stayed, best reading first. Swapped cables can be read in several ways.
  enum class Anchor { adapter, same_neighbour, any };

  std::optional<Link> cable_now_at(PortRef old_end) const {
    const auto end = before_.partner(old_end);
    const auto peer = end ? peer_at(after_.fabric(), *end) : std::nullopt;
    return peer ? std::optional(Link{*end, *peer}) : std::nullopt;
  }

  void try_move(const Link& old_link, Anchor anchor) {
    const auto link = cable_now_at(old_link.a);
    if (!gone_.has(old_link) || !link || !come_.has(*link)) return;
    if (anchor == Anchor::adapter && before_.node(old_link.a.node).is_switch()) return;
    if (anchor == Anchor::same_neighbour && before_.partner(old_link.b.node) != link->b.node) return;
    gone_.erase(old_link);
    come_.erase(*link);
    pairs_.push_back({old_link, link, true});
  }

  const Side& before_;
  const Side& after_;
  Leftovers gone_;
  Leftovers come_;
  std::vector<CablePair> pairs_;
};

void compare_rates(const Fabric& before, const Fabric& after, const CablePair& cable, Differences& out) {
  const wire::Rate was = rate_of(before, *cable.was);
  const wire::Rate is = rate_of(after, *cable.is);
  if (tells_more(was, is)) out.unread_after.rates.push_back(after.label(cable.is->a));
  if (tells_more(is, was)) out.unread_before.rates.push_back(after.label(cable.is->a));
  if (!falls_short(is, was) && !falls_short(was, is)) return;
  Change change = change_of(falls_short(is, was) ? link_degraded : link_improved, after, *cable.is);
  change.before = rate_text(was);
  change.after = rate_text(is);
  out.changes.push_back(std::move(change));
}

void list_lone_cable(Change::Kind kind, const Side& side, const Link& link, const std::vector<bool>& unread,
                     Differences& out) {
  const auto has_own_row = [&](PortRef end) { return !side.partner(end.node) && !unread[end.node]; };
  if (has_own_row(link.a) || has_own_row(link.b)) return;
  Change change = change_of(kind, side.fabric(), link);
  (kind == link_removed ? change.before : change.after) = numbered_name(side.fabric(), link.b);
  out.changes.push_back(std::move(change));
}

}  // namespace

std::vector<bool> hidden_nodes(const Side& side, const Side& other) {
  std::vector<bool> hidden(side.fabric().nodes.size());
  std::vector<NodeId> queue;
  const auto hide = [&](NodeId id) {
    if (side.partner(id) || hidden[id]) return;
    hidden[id] = true;
    if (side.node(id).is_switch()) queue.push_back(id);
  };
  for (const Link& link : side.fabric().links()) {
    for (const auto& [near, far] : {std::pair(link.a, link.b), std::pair(link.b, link.a)}) {
      const auto end = side.partner(near);
      // No sweep passes through an adapter, other than the one that it starts from.
      const bool leads_on = end && (other.node(end->node).is_switch() || *end == other.fabric().origin);
      if (leads_on && !other.knows_cable_at(*end)) hide(far.node);
    }
  }
  while (!queue.empty()) {
    const Node& node = side.node(queue.back());
    queue.pop_back();
    for (const Port& port : node.ports) {
      if (port.peer) hide(port.peer->node);
    }
  }
  return hidden;
}

bool falls_short(const wire::Rate& a, const wire::Rate& b) {
  return is_below(a.width, b.width) || is_below(a.speed, b.speed);
}

std::vector<CablePair> pair_cables(const Side& before, const Side& after, Differences& out) {
  return CablePairing(before, after, out).run();
}

Change change_at(Change::Kind kind, const Node& node, std::optional<PortNumber> port) {
  return {kind, known_guid(node), node.name, port};
}

void set_peer(Change& change, const Fabric& fabric, PortRef peer) {
  change.peer_guid = known_guid(fabric.nodes[peer.node]);
  change.peer_name = fabric.nodes[peer.node].name;
  change.peer_port = peer.port;
}

void compare_cables(const Side& before, const Side& after, const std::vector<bool>& unread_after,
                    const std::vector<bool>& unread_before, Differences& out) {
  for (const CablePair& cable : pair_cables(before, after, out)) {
    if (cable.has_moved) {
      Change change = change_of(link_moved, after.fabric(), *cable.is);
      change.before = numbered_name(before.fabric(), cable.was->b);
      change.after = numbered_name(after.fabric(), cable.is->b);
      out.changes.push_back(std::move(change));
    }
    if (cable.was && cable.is) compare_rates(before.fabric(), after.fabric(), cable, out);
    if (!cable.is) list_lone_cable(link_removed, before, *cable.was, unread_after, out);
    if (!cable.was) list_lone_cable(link_added, after, *cable.is, unread_before, out);
  }
}

}  // namespace ibsh::model
