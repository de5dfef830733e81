#pragma once

#include "commands/command.h"

namespace ibsh::commands {

/// Runs a command whose words are FROM and TO. If they are hosts, it runs for each rail that they share, and the rows
/// say in `from` and `to` which adapters they are of.
Result run_between(Session& session, const Arguments& arguments, Result (*run)(Session&, const Arguments&));

template <Result (*Run)(Session&, const Arguments&)>
Result between_hosts(Session& session, const Arguments& arguments) {
  return run_between(session, arguments, Run);
}

}  // namespace ibsh::commands
