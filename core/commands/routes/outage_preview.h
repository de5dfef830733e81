#pragma once

// What a command tells the user before it takes links down. It only reads, and fails only if it is asked to stop.

#include "commands/session.h"

namespace ibsh::commands {

void preview_link_loss(Session& session, Guid node, PortNumber port);
/// They restart one at a time. Returns the fabric with its routes, if those could be read.
std::optional<model::Fabric> preview_restarts(Session& session, std::span<const Guid> nodes);

}  // namespace ibsh::commands
