#pragma once

#include "model/fabric.h"

namespace ibsh::report {

/// As ibnetdiscover prints a fabric, and ibsim loads it. The local node comes first, where ibsim attaches programs.
std::string to_ibnetdiscover(const model::Fabric& fabric);

/// A Graphviz graph, by tiers.
std::string to_dot(const model::Fabric& fabric);

}  // namespace ibsh::report
