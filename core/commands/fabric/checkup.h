#pragma once

#include "checks/ber.h"
#include "commands/command.h"

namespace ibsh::commands {

/// A fabric, judged as the options of `ib check` say.
struct Checkup {
  model::Fabric fabric;
  std::vector<checks::Finding> findings;
  std::vector<Problem> problems;     ///< what was not read, if -only keeps that out of the findings
  std::vector<Problem> other_gaps;   ///< the rest of what was not read, even if it was skipped or silenced
  std::vector<std::string> caveats;  ///< sentences on what no finding tells
  std::vector<checks::LinkBer> link_bers;
};

/// All but -only and -skip, which `run_checkup` obeys too.
std::vector<Option> checkup_options();
Checkup run_checkup(Session& session, const Arguments& arguments);

}  // namespace ibsh::commands
