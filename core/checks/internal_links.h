#pragma once

#include "model/fabric.h"

namespace ibsh::checks {

/// Whether this is an end of the link between a switch and the SHARP aggregation node inside it, up or not.
bool is_internal_port(const model::Fabric& fabric, model::PortRef at);

}  // namespace ibsh::checks
