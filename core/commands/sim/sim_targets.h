#pragma once

// Targets are looked up in the simulator itself, so that a node can be named while it is silent or unplugged.

#include "commands/session.h"
#include "model/target.h"

namespace ibsh::commands {

model::Match find(Session& session, const std::string& text);
/// An adapter with one cable stands for that port.
model::PortRef find_port(Session& session, const std::string& text);

}  // namespace ibsh::commands
