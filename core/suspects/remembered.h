#pragma once

#include "history/event.h"

namespace ibsh::suspects {

/// What one reading of a fabric tells of its past: restarts, and the links' drops and errors. Most of them have no
/// better time than that since their counters were cleared.
std::vector<history::Event> remembered_events(const model::Fabric& fabric);

/// One of those: the drops of a link that is up, at the end that knows best why it last fell.
std::optional<history::Event> remembered_drops(const model::Fabric& fabric, const model::Link& link);

}  // namespace ibsh::suspects
