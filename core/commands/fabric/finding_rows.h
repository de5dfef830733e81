#pragma once

#include "checks/finding.h"
#include "commands/result.h"

namespace ibsh::commands {

/// Findings as rows, with a short table for people and a tally under it. `extent` says what was judged, if
/// not the whole fabric.
Result findings_result(const model::Fabric& fabric, std::span<const checks::Finding> findings,
                       std::string_view extent = {});

/// Whether findings of this code say that the others may have missed something.
bool tells_of_gaps(std::string_view code);
Problem to_problem(const model::Fabric& fabric, const checks::Finding& finding);
std::vector<Problem> gaps_among(const model::Fabric& fabric, std::span<const checks::Finding> findings);

/// In Tcl an unknown value has no key. A finding's place is not unknown, though: it has none.
List with_every_key(const List& rows);

}  // namespace ibsh::commands
