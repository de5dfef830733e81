#pragma once

#include "model/diff.h"
#include "model/pairing.h"

namespace ibsh::model {

/// The part of `compare` that concerns cables. `unread_after` marks the nodes of `before` that may still be there
/// unseen, and `unread_before` those of `after` that may have been.
void compare_cables(const Side& before, const Side& after, const std::vector<bool>& unread_after,
                    const std::vector<bool>& unread_before, Differences& out);

/// A change at a node, with the rest still to be filled in.
Change change_at(Change::Kind kind, const Node& node, std::optional<PortNumber> port = std::nullopt);
void set_peer(Change& change, const Fabric& fabric, PortRef peer);

}  // namespace ibsh::model
