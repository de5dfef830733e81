#pragma once

// What the targets that users type mean to routing.

#include "model/target.h"
#include "routing/switch_graph.h"

namespace ibsh::routing {

/// "leaf2" for a switch, and "host7/1" for an adapter's port.
std::string end_label(const model::Fabric& fabric, model::PortRef at);

/// The end port that a target means, and the LID that it gives, or else that port's first.
struct End {
  model::PortRef at;
  std::optional<Lid> lid;
};
End end_for(const model::Fabric& fabric, std::string_view text);

/// The switch that a target is, or hangs on.
SwitchIndex switch_for(const SwitchGraph& graph, std::string_view text);

/// What is to go down: nodes, or ports that have a link.
std::vector<model::Match> losses_for(const model::Fabric& fabric, std::span<const std::string> targets);

}  // namespace ibsh::routing
