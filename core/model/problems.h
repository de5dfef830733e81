#pragma once

#include <vector>

#include "base/problem.h"

namespace ibsh::model {

struct Fabric;

/// The gaps of its sweep, and whatever else could not be read.
std::vector<Problem> problems_in(const Fabric& fabric);

}  // namespace ibsh::model
