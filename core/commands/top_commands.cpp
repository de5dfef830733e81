#include "commands/command.h"

namespace ibsh::commands {

std::vector<Command> top_commands() { return {}; }

}  // namespace ibsh::commands
