#pragma once

#include "engine/engine.h"
#include "model/fabric.h"

namespace ibsh::collect {

/// Finds out where on the fabric's `doubtful_routes` requests get lost, by probing hop by hop, and fills in `losses`.
/// It sends nothing if no request was lost.
void survey_losses(engine::Engine& engine, model::Fabric& fabric);

}  // namespace ibsh::collect
