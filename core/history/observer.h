#pragma once

// What a round reads, and how it keeps to its budget of MADs.

#include <functional>

#include "history/state.h"

namespace ibsh::history {

/// The live fabric.
struct Source {
  engine::Engine& engine;
  const engine::Settings& settings;
  std::function<model::Fabric()> sweep;
  std::function<Timestamp()> now;
};

enum class Effort : std::uint8_t {
  round,  ///< within the budget, and what does not fit takes turns
  look,   ///< the counters and bit errors of every port, and of the rest only what explains a fault
};

/// Brings the state's fabric up to date, and returns whether that took a sweep. The first round is outside the
/// budget. What could not be read keeps its old row, and is in the fabric's `unread`.
bool observe(const Source& source, State& state, Effort effort);

/// The fabric without the rows of ports that have no link any more, or that could not be read.
model::Fabric without_old_rows(model::Fabric fabric);

}  // namespace ibsh::history
