#pragma once

#include "engine/engine.h"
#include "model/fabric.h"

namespace ibsh::collect {

/// Reads those of `topics` that are `routes` or `multicast` from every switch, by directed route. If `only` has any
/// LIDs, it reads just the blocks that hold them. What fails stays unknown, and goes into `fabric.unread`.
void read_tables(engine::Engine& engine, const engine::Settings& settings, model::Fabric& fabric,
                 const model::Topics& topics, std::span<const Lid> only = {});

}  // namespace ibsh::collect
