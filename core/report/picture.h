#pragma once

#include "checks/finding.h"

namespace ibsh::report {

/// The fabric by tiers, as SVG for page.css. Errors and warnings are marked with their numbers in `findings`, from 1.
std::string draw_fabric(const model::Fabric& fabric, std::span<const checks::Finding> findings);

}  // namespace ibsh::report
