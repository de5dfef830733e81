#pragma once

// What the next round needs of the last, and changes too often to be kept for every round.

#include "history/store.h"

namespace ibsh::history {

void save_latest(Store& store, const State& before, const State& state);

/// Null unless it is read each round.
std::shared_ptr<model::Samples> latest_reading(const Store& store, const model::Reading& reading);
Serials load_serials(const Store& store);

/// All that the last round left, so that another process goes on where it stopped. The nodes have no names yet.
State load_state(const Store& store);

}  // namespace ibsh::history
