#pragma once

#include "engine/engine.h"
#include "model/node_names.h"

namespace ibsh::collect {

/// Walks the fabric by directed route, so it needs no SM. What does not answer becomes a gap, and the walk goes on.
/// Fails only if the local node itself cannot be read.
model::Fabric discover(engine::Engine& engine, const model::NodeNames& names);

}  // namespace ibsh::collect
