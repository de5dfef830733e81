#pragma once

#include "commands/command.h"

namespace ibsh::commands {

/// The `sim` commands for the physical layer: bit errors, flaps, restarts and modules.
std::vector<Command> sim_physical_commands();

}  // namespace ibsh::commands
