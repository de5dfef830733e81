#pragma once

#include "sim/simulator.h"

namespace ibsh::sim {

/// A simulated fabric in the state that `fabric` records. For a topology file, that is its cables, rates and LIDs.
std::unique_ptr<Simulator> make_twin(model::Fabric fabric);

}  // namespace ibsh::sim
