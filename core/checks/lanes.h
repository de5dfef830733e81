#pragma once

#include "checks/family.h"
#include "wire/virtual_lanes.h"

namespace ibsh::checks {

/// The part of `check_lanes` that needs only PortInfo: links whose ends differ in their operational VLs.
void check_lane_counts(const model::Fabric& fabric, const Options& options, Findings& out);

}  // namespace ibsh::checks
