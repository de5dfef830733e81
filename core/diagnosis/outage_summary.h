#pragma once

#include "routing/outage.h"

namespace ibsh::diagnosis {

std::vector<std::string> labels_of(const model::Fabric& fabric, std::span<const model::PortRef> ports);
/// "no host is cut off; 24 of 240 routes between hosts lost until the SM sweeps"
std::string verdict_on(const model::Fabric& fabric, const routing::Outage& outage);

/// That for the loss of one cable or node, and the load afterwards.
std::string outage_in_brief(const model::Fabric& fabric, const model::Match& down);

/// The node with this GUID. Fails unless there is just one, and it has the port.
model::NodeId place_of(const model::Fabric& fabric, Guid guid, PortNumber port = 0);

/// Switches with the most hosts, then with the most routes; adapters last.
void sort_by_weight(const model::Fabric& fabric, std::vector<model::NodeId>& nodes);

}  // namespace ibsh::diagnosis
