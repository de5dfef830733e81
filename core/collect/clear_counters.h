#pragma once

#include "engine/engine.h"
#include "model/fabric.h"

namespace ibsh::collect {

/// Clears those of these ports whose counters were just read in full, so that no count is lost unseen. Failures go into
/// `fabric.unread`.
void clear_counters(engine::Engine& engine, model::Fabric& fabric, std::span<const model::PortRef> ports);

}  // namespace ibsh::collect
