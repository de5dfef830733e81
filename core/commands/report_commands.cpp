#include "commands/command.h"

namespace ibsh::commands {

std::vector<Command> report_commands() { return {}; }

}  // namespace ibsh::commands
