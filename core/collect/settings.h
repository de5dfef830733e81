#pragma once

// What the SMs are doing, and what they have set. It goes by directed route; what fails goes into `fabric.unread`.

#include "engine/engine.h"
#include "model/fabric.h"

namespace ibsh::collect {

/// Reads those of `topics` that are `managers`, `p_keys` or `qos`.
void read_settings(engine::Engine& engine, const engine::Settings& settings, model::Fabric& fabric,
                   const model::Topics& topics);

/// Reads the P_Key tables of these ports only.
void read_p_keys_at(engine::Engine& engine, const engine::Settings& settings, model::Fabric& fabric,
                    std::span<const model::PortRef> ports);

}  // namespace ibsh::collect
