#pragma once

#include <span>

#include "base/value.h"
#include "model/fabric.h"

namespace ibsh::commands {

/// Every value of one end of a link.
Record end_record(const model::Fabric& fabric, model::PortRef at);
/// The ends side by side, with a row for each thing that is known of either.
List link_table(const model::Fabric& fabric, std::span<const model::PortRef> ends);

}  // namespace ibsh::commands
