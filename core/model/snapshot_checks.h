#pragma once

#include "model/fabric.h"

namespace ibsh::model::snapshot {

/// Fails for JSON that is nested deeper, or holds more values, than the snapshot of any subnet.
void require_plausible_size(std::string_view json);

/// Fails unless the fabric keeps the promises that a sweep's does, on which all other code relies.
void require_consistent(const Fabric& fabric);

}  // namespace ibsh::model::snapshot
