#include "commands/command.h"

namespace ibsh::commands {

std::vector<Command> bus_commands() { return {}; }

}  // namespace ibsh::commands
