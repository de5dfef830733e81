#include "commands/command.h"

namespace ibsh::commands {

std::vector<Command> snapshot_commands() { return {}; }

}  // namespace ibsh::commands
