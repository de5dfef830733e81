#pragma once

#include "checks/finding.h"
#include "model/shape/uplink_faults.h"

namespace ibsh::report {

/// The fabric by tiers, pods and rails, as SVG for page.css. Errors and warnings are marked with their numbers in
/// `findings`, from 1.
std::string draw_fabric(const model::Fabric& fabric, const model::Shape& shape,
                        std::span<const model::UplinkFault> uplink_faults, std::span<const checks::Finding> findings);

}  // namespace ibsh::report
