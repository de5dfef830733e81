#pragma once

#include "commands/command.h"

namespace ibsh::commands {

/// `ib ports TARGET...`: every port of those nodes, with what it leads to and the cable that is in it.
Result list_node_ports(Session& session, const Arguments& arguments);

}  // namespace ibsh::commands
