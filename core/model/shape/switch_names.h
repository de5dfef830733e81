#pragma once

#include <map>

#include "model/fabric.h"

namespace ibsh::model {

/// Each switch's short name, or its GUID where several have one name, as unmanaged switches do.
std::map<NodeId, std::string> distinct_switch_names(const Fabric& fabric);

}  // namespace ibsh::model
