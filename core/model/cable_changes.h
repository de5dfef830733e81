#pragma once

#include "model/diff.h"
#include "model/pairing.h"

namespace ibsh::model {

/// A cable in two fabrics, or in one of them.
struct CablePair {
  std::optional<Link> was;
  std::optional<Link> is;
  bool has_moved = false;  ///< its end `a` stayed, and its end `b` is elsewhere
};

/// Every cable whose fate is known. The others are added to what `out` lists as unread.
std::vector<CablePair> pair_cables(const Side& before, const Side& after, Differences& out);

/// The nodes without a partner that lie behind a port which the other side could not see through.
std::vector<bool> hidden_nodes(const Side& side, const Side& other);

/// Whether `a` is narrower or slower than `b`.
bool falls_short(const wire::Rate& a, const wire::Rate& b);

/// The part of `compare` that concerns cables. `unread_after` marks the nodes of `before` that may still be there
/// unseen, and `unread_before` those of `after` that may have been.
void compare_cables(const Side& before, const Side& after, const std::vector<bool>& unread_after,
                    const std::vector<bool>& unread_before, Differences& out);

/// A change at a node, with the rest still to be filled in.
Change change_at(Change::Kind kind, const Node& node, std::optional<PortNumber> port = std::nullopt);
void set_peer(Change& change, const Fabric& fabric, PortRef peer);

}  // namespace ibsh::model
