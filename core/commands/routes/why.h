#pragma once

#include "commands/command.h"

namespace ibsh::commands {

Result explain_reach(Session& session, const Arguments& arguments);

}  // namespace ibsh::commands
