#include "commands/command.h"

namespace ibsh::commands {

std::vector<Command> route_commands() { return {}; }

}  // namespace ibsh::commands
