#pragma once

#include "checks/link_verdict.h"
#include "commands/command.h"

namespace ibsh::commands {

/// A link that is within its limits now may have failed an hour ago. This adds what the history and the devices
/// remember of that to the verdict on a link that is up. `ends` are its ends, which have been examined.
void weigh_past(Session& session, const Arguments& arguments, const model::Fabric& fabric,
                std::span<const model::PortRef> ends, checks::LinkVerdict& verdict);

}  // namespace ibsh::commands
