#pragma once

#include "checks/family.h"

namespace ibsh::checks {

/// How many data VLs are in use; none for a code without a meaning.
std::optional<unsigned> operational_vls(const wire::PortInfo& info);

/// The part of `check_lanes` that needs only PortInfo: links whose ends differ in their operational VLs.
void check_lane_counts(const model::Fabric& fabric, const Options& options, Findings& out);

}  // namespace ibsh::checks
