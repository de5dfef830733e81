#include "commands/command.h"

namespace ibsh::commands {

std::vector<Command> path_commands() { return {}; }

}  // namespace ibsh::commands
