#include "commands/command.h"

namespace ibsh::commands {

std::vector<Command> firmware_commands() { return {}; }

}  // namespace ibsh::commands
