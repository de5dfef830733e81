#include "commands/command.h"

namespace ibsh::commands {

std::vector<Command> check_commands() { return {}; }

}  // namespace ibsh::commands
