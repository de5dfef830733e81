#pragma once

#include "commands/command.h"

namespace ibsh::commands {

Result dump_routes(Session& session, const Arguments& arguments);
Result plan_routes(Session& session, const Arguments& arguments);
Result list_hops(Session& session, const Arguments& arguments);

}  // namespace ibsh::commands
