#pragma once

#include "commands/command.h"

namespace ibsh::commands {

Result show_load(Session& session, const Arguments& arguments);
Result show_whatif(Session& session, const Arguments& arguments);

}  // namespace ibsh::commands
