#pragma once

#include "commands/command.h"

namespace ibsh::commands {

/// The `sim` commands for rehearsing a burn, with ibsh or with another program.
std::vector<Command> sim_firmware_commands();

}  // namespace ibsh::commands
