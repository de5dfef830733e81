#pragma once

#include "sim/simulator.h"

namespace ibsh::sim {

/// A small HDR fat tree with a few planted faults: a 2x link, an EDR link, symbol errors and a saturated counter.
std::unique_ptr<Simulator> make_demo();

}  // namespace ibsh::sim
