#pragma once

// What a command tells the user before it takes links down. It only reads, and fails only if it is asked to stop.

#include "commands/session.h"
#include "routing/outage.h"

namespace ibsh::commands {

void preview_link_loss(Session& session, Guid node, PortNumber port);
/// They restart one at a time.
void preview_restarts(Session& session, std::span<const Guid> nodes);

std::vector<std::string> labels_of(const model::Fabric& fabric, std::span<const model::PortRef> ports);
/// "no host is cut off; 24 of 240 routes between hosts lost until the SM sweeps"
std::string verdict_on(const model::Fabric& fabric, const routing::Outage& outage);

}  // namespace ibsh::commands
