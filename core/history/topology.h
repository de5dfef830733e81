#pragma once

// Nodes, ports and cables in the file. A row is added only when it differs from the round before.

#include "history/store.h"

namespace ibsh::history {

void save_topology(Store& store, std::int64_t round, const State& before, const State& after);

/// The fabric of this round, without readings. Each of `undone` is a link that is put back as it was before it went
/// down, with its nodes.
model::Fabric topology_at(const Store& store, const Round& round, std::span<const Event> undone = {});

Cables cables_at(const Store& store, std::int64_t round);

/// Every node that was ever seen, under its latest description, and each cable where it last was by this round.
model::Fabric atlas_at(const Store& store, std::int64_t round);

/// Whether this is the fabric that the file is about: most of the smaller of the two is in the other.
bool is_same_fabric(const Store& store, const model::Fabric& fabric);

}  // namespace ibsh::history
