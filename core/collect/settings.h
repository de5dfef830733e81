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

/// A way through a node, which has an SL2VL table of its own. An adapter sends from port 0.
struct Turn {
  model::PortRef out;
  PortNumber in = 0;
  auto operator<=>(const Turn&) const = default;
};

/// False for a port that has one VL, for one whose adapter maps no SLs, and for one that was not read.
bool has_sl2vl(const model::Fabric& fabric, model::PortRef at);

/// Reads these SL2VL tables only, in place of all QoS that their out ports had.
void read_sl2vl_at(engine::Engine& engine, const engine::Settings& settings, model::Fabric& fabric,
                   std::span<const Turn> turns);

}  // namespace ibsh::collect
