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
  std::string extent;                ///< what was judged, if not the whole fabric
  std::vector<checks::LinkBer> link_bers;
};

/// All but -only and -skip, which `run_checkup` obeys too.
std::vector<Option> checkup_options();
/// With targets, it judges only what those depend on.
Checkup run_checkup(Session& session, const Arguments& arguments, std::span<const std::string> targets = {});

}  // namespace ibsh::commands
