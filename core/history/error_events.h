#pragma once

#include "history/event.h"
#include "readings/counters.h"

namespace ibsh::history {

/// An event of the kind `errors` or `discards`, if its counters are above what `check` lets pass in this time.
/// Without a time they are totals.
std::optional<Event> counter_event(Event::Kind kind, const model::Fabric& fabric, model::PortRef at,
                                   const readings::CounterValues& counts, std::optional<Duration> time);

}  // namespace ibsh::history
