#pragma once

#include "commands/command.h"

namespace ibsh::commands {

std::vector<Command> history_commands();

// Each is a file.
Result record_round(Session& session, const Arguments& arguments);
Result watch_fabric(Session& session, const Arguments& arguments);
Result list_history(Session& session, const Arguments& arguments);
Result find_suspects(Session& session, const Arguments& arguments);

}  // namespace ibsh::commands
