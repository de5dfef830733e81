#include "model/cable_changes.h"

#include <fmt/core.h>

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

bool falls_short(const wire::Rate& a, const wire::Rate& b) {
  return is_below(a.width, b.width) || is_below(a.speed, b.speed);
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

class CableComparison {
 public:
  CableComparison(const Side& before, const Side& after, Differences& out)
      : before_(before),
        after_(after),
        out_(out),
        gone_(leftovers(before, after, out.unread_after)),
        come_(leftovers(after, before, out.unread_before)) {}

  void run(const std::vector<bool>& unread_after, const std::vector<bool>& unread_before) {
    for (const Link& link : before_.fabric().links()) {
      const auto now = cable_now_at(link.a);
      if (now && now->b == before_.partner(link.b)) compare_rates(link, *now);
    }
    for (const Anchor anchor : {Anchor::adapter, Anchor::same_neighbour, Anchor::any}) {
      for (const Link& link : gone_.links) {
        try_move(link, anchor);
        try_move(reversed(link), anchor);
      }
    }
    list(link_removed, before_, gone_, unread_after, &Change::before);
    list(link_added, after_, come_, unread_before, &Change::after);
  }

 private:
  /// Which end of a cable is taken to have stayed, best reading first. Swapped cables can be read in several ways.
  enum class Anchor { adapter, same_neighbour, any };

  std::optional<Link> cable_now_at(PortRef old_end) const {
    const auto end = before_.partner(old_end);
    const auto peer = end ? peer_at(after_.fabric(), *end) : std::nullopt;
    return peer ? std::optional(Link{*end, *peer}) : std::nullopt;
  }

  void compare_rates(const Link& old_link, const Link& link) {
    const wire::Rate was = rate_of(before_.fabric(), old_link);
    const wire::Rate is = rate_of(after_.fabric(), link);
    if (tells_more(was, is)) out_.unread_after.rates.push_back(after_.fabric().label(link.a));
    if (tells_more(is, was)) out_.unread_before.rates.push_back(after_.fabric().label(link.a));
    if (!falls_short(is, was) && !falls_short(was, is)) return;
    Change change = change_of(falls_short(is, was) ? link_degraded : link_improved, after_.fabric(), link);
    change.before = rate_text(was);
    change.after = rate_text(is);
    out_.changes.push_back(std::move(change));
  }

  void try_move(const Link& old_link, Anchor anchor) {
    const auto link = cable_now_at(old_link.a);
    if (!gone_.has(old_link) || !link || !come_.has(*link)) return;
    if (anchor == Anchor::adapter && before_.node(old_link.a.node).is_switch()) return;
    if (anchor == Anchor::same_neighbour && before_.partner(old_link.b.node) != link->b.node) return;
    gone_.erase(old_link);
    come_.erase(*link);
    Change change = change_of(link_moved, after_.fabric(), *link);
    change.before = before_.fabric().label(old_link.b);
    change.after = after_.fabric().label(link->b);
    out_.changes.push_back(std::move(change));
    compare_rates(old_link, *link);
  }

  void list(Change::Kind kind, const Side& side, const Leftovers& left, const std::vector<bool>& unread,
            Value Change::*cell) {
    const auto has_own_row = [&](PortRef end) { return !side.partner(end.node) && !unread[end.node]; };
    for (const Link& link : left.links) {
      if (!left.has(link) || has_own_row(link.a) || has_own_row(link.b)) continue;
      Change change = change_of(kind, side.fabric(), link);
      change.*cell = side.fabric().label(link.b);
      out_.changes.push_back(std::move(change));
    }
  }

  const Side& before_;
  const Side& after_;
  Differences& out_;
  Leftovers gone_;
  Leftovers come_;
};

}  // namespace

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
  CableComparison(before, after, out).run(unread_after, unread_before);
}

}  // namespace ibsh::model
