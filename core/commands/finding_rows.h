#pragma once

#include "checks/finding.h"
#include "commands/result.h"

namespace ibsh::commands {

/// Findings as rows, with a short table for people and a tally under it.
Result findings_result(const model::Fabric& fabric, std::span<const checks::Finding> findings);

}  // namespace ibsh::commands
