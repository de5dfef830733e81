#pragma once

#include "commands/command.h"

namespace ibsh::commands {

Command shape_command();

}  // namespace ibsh::commands
