#pragma once

#include "base/value.h"
#include "model/fabric.h"

namespace ibsh::commands {

/// As `ib nodes` and `ib links` have them.
Value node_rows(const model::Fabric& fabric);
Value link_rows(const model::Fabric& fabric);

}  // namespace ibsh::commands
