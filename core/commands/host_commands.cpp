#include "commands/command.h"

namespace ibsh::commands {

std::vector<Command> host_commands() { return {}; }

}  // namespace ibsh::commands
