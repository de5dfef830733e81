#pragma once

#include "checks/finding.h"

namespace ibsh::report {

constexpr std::size_t most_details = 100;

/// For the first findings, all that was read at their places, as HTML. Finding N's has the id `detail-N`.
std::string finding_details(const model::Fabric& fabric, std::span<const checks::Finding> findings);

}  // namespace ibsh::report
