#include "commands/command.h"

namespace ibsh::commands {

std::vector<Command> compare_commands() { return {}; }

}  // namespace ibsh::commands
