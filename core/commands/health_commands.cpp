#include "commands/command.h"

namespace ibsh::commands {

std::vector<Command> health_commands() { return {}; }

}  // namespace ibsh::commands
