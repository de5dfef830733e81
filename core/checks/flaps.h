#pragma once

#include "checks/finding.h"

namespace ibsh::checks {

/// Drops of a link that neither end meant, and that no restart explains.
struct Flaps {
  model::PortRef at;  ///< the end that last lost the signal, if that is known
  Severity severity;
  std::string words;  ///< "dropped 9 times in 30 days, last 2 h ago, when the receiver lost FEC sync"
};

/// Whether the PMA's counters leave room for a finding, so that the ends' own reasons are worth reading.
bool may_flap(const model::Fabric& fabric, const Options& options, const model::Link& link);
std::optional<Flaps> judge_flaps(const model::Fabric& fabric, const Options& options, const model::Link& link);

}  // namespace ibsh::checks
