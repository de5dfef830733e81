#pragma once

#include <deque>

#include "history/state.h"

namespace ibsh::history {

/// The events that one round finds, and the earlier ones that it may end.
class Journal {
 public:
  /// Without a previous round, whatever is found was so when the history began.
  Journal(std::vector<Event> open, std::optional<Timestamp> previous, Timestamp now);

  /// Unless the event has its own times, it came between the previous round and this one.
  Event& add(Event event);
  /// The one that still lasts at this port; for a finding, with this code.
  Event* find(Event::Kind kind, const PortKey& at, std::string_view cause = {});
  std::vector<Event*> all_lasting(Event::Kind kind);
  /// Whether the port has such an event, within a factor of ten of this amount.
  bool goes_on(Event::Kind kind, const PortKey& at, double amount, std::string_view cause = {});
  /// For a rate: lets the port's event go on if it is of this size, and else starts a new one.
  void continue_or_add(Event event);
  /// Ends the port's event of this kind, if there is one.
  void end(Event::Kind kind, const PortKey& at, Timestamp time);

  std::vector<Event> take_all() && { return {std::move_iterator(events_.begin()), std::move_iterator(events_.end())}; }

 private:
  std::deque<Event> events_;
  std::multimap<std::pair<Event::Kind, PortKey>, Event*> lasting_;
  std::optional<Timestamp> previous_;
  Timestamp now_;
};

/// Two rounds, side by side.
struct Comparison {
  const State& before;
  State& after;
  Timestamp now;
  bool is_timed = true;  ///< the clock did not step between them

  bool is_first() const { return !before.round; }
};

/// An event at a port, with the other end of its cable.
Event event_at(Event::Kind kind, const model::Fabric& fabric, model::PortRef at, std::string message);

// The families of events. Each is a file.
/// Returns the nodes that restarted.
std::set<PortKey> note_restarts(const Comparison& rounds, Journal& journal);
void note_devices(const Comparison& rounds, Journal& journal);
void note_links(const Comparison& rounds, const std::set<PortKey>& restarted, Journal& journal);
void note_errors(const Comparison& rounds, Journal& journal);
void note_congestion(const Comparison& rounds, Journal& journal);
void note_findings(const Comparison& rounds, Journal& journal);

}  // namespace ibsh::history
