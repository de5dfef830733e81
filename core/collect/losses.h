#pragma once

#include "engine/engine.h"
#include "model/fabric.h"

namespace ibsh::collect {

/// Tries every switch for losses. Then finds out where on the fabric's `doubtful_routes` requests get lost, by probing
/// hop by hop, and fills in `losses`.
void survey_losses(engine::Engine& engine, model::Fabric& fabric);

}  // namespace ibsh::collect
