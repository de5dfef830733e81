#pragma once

// What the SMs are doing, and what they have set. It goes by directed route; what fails goes into `fabric.unread`.

#include "engine/engine.h"
#include "model/fabric.h"

namespace ibsh::collect {

/// Reads those of `topics` that are `managers`, `p_keys` or `qos`.
void read_settings(engine::Engine& engine, const engine::Settings& settings, model::Fabric& fabric,
                   const model::Topics& topics);

}  // namespace ibsh::collect
