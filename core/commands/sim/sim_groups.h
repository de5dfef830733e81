#pragma once

#include "commands/command.h"

namespace ibsh::commands {

/// The simulator's nodes or ports that a host, a hostlist or a cage means, as targets that each mean one.
std::vector<std::string> simulated_targets(Session& session, const std::string& word);

/// Plants a fault on each that the first word means.
template <Result (*Run)(Session&, const Arguments&)>
Result on_each_simulated(Session& session, const Arguments& arguments) {
  Arguments each = arguments;
  for (const std::string& target : simulated_targets(session, arguments.words[0])) {
    each.words[0] = target;
    Run(session, each);
  }
  return {};
}

}  // namespace ibsh::commands
