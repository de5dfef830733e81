#include "commands/command.h"

namespace ibsh::commands {

std::vector<Command> sa_commands() { return {}; }

}  // namespace ibsh::commands
