#pragma once

#include "commands/command.h"

namespace ibsh::commands {

Result list_partitions(Session& session, const Arguments& arguments);
Result list_groups(Session& session, const Arguments& arguments);

}  // namespace ibsh::commands
