#pragma once

#include "checks/family.h"

namespace ibsh::checks {

/// What breaks the regularity of the fabric's own cabling: `uplinks`, `rail` and `missing_adapter`. `out` has the
/// findings about ports already.
void check_pattern(const model::Fabric& fabric, const Options& options, Findings& out);

/// `factory_name`
void check_descriptions(const model::Fabric& fabric, const Options& options, Findings& out);

}  // namespace ibsh::checks
