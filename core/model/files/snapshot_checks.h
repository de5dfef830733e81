#pragma once

#include "model/fabric.h"

namespace ibsh::model::snapshot {

/// Fails unless the fabric keeps the promises that a sweep's does, on which all other code relies.
void require_consistent(const Fabric& fabric);

}  // namespace ibsh::model::snapshot
