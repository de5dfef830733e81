#pragma once

#include "checks/family.h"
#include "wire/virtual_lanes.h"

namespace ibsh::checks {

/// The part of `check_lanes` that needs only PortInfo: links whose ends differ in their operational VLs.
void check_lane_counts(const model::Fabric& fabric, const Options& options, Findings& out);

/// How many ports have QoS tables that no SM has set, as when OpenSM runs without -Q.
std::size_t ports_without_qos(const model::Fabric& fabric);

}  // namespace ibsh::checks
