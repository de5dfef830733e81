#pragma once

#include "commands/command.h"

namespace ibsh::commands {

Result burn_firmware(Session& session, const Arguments& arguments);
Result restore_firmware(Session& session, const Arguments& arguments);

}  // namespace ibsh::commands
