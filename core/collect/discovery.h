#pragma once

#include "engine/engine.h"
#include "model/node_names.h"

namespace ibsh::collect {

/// Walks the fabric by directed route, so it needs no SM. It goes round cables that lose requests, and tells apart
/// nodes that share a GUID. What does not answer becomes a gap. Fails only if the local node itself cannot be read.
/// `settings` are the engine's.
model::Fabric discover(engine::Engine& engine, const model::NodeNames& names, const engine::Settings& settings = {});

}  // namespace ibsh::collect
