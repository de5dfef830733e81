#pragma once

#include "commands/command.h"

namespace ibsh::commands {

Result back_up_firmware(Session& session, const Arguments& arguments);
Result verify_firmware(Session& session, const Arguments& arguments);

}  // namespace ibsh::commands
