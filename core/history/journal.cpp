#include "history/journal.h"

namespace ibsh::history {

Journal::Journal(std::vector<Event> open, std::optional<Timestamp> previous, Timestamp now)
    : events_(std::move_iterator(open.begin()), std::move_iterator(open.end())), previous_(previous), now_(now) {
  for (Event& event : events_) lasting_.emplace(std::pair(event.kind, event.at.value_or(PortKey{})), &event);
}

Event& Journal::add(Event event) {
  event.seen = now_;
  event.time = event.time == Timestamp() ? now_ : std::min(event.time, now_);
  if (!event.since) event.since = previous_;
  if (event.since) event.since = std::min(*event.since, event.time);
  if (!event.is_lasting()) event.ended = now_;
  Event& added = events_.emplace_back(std::move(event));
  if (added.is_lasting()) lasting_.emplace(std::pair(added.kind, added.at.value_or(PortKey{})), &added);
  return added;
}

Event* Journal::find(Event::Kind kind, const PortKey& at, std::string_view cause) {
  for (auto [each, last] = lasting_.equal_range({kind, at}); each != last; ++each) {
    if (!each->second->ended && (cause.empty() || each->second->cause == cause)) return each->second;
  }
  return nullptr;
}

std::vector<Event*> Journal::all_lasting(Event::Kind kind) {
  std::vector<Event*> found;
  for (Event& event : events_) {
    if (event.kind == kind && !event.ended) found.push_back(&event);
  }
  return found;
}

bool Journal::goes_on(Event::Kind kind, const PortKey& at, double amount, std::string_view cause) {
  constexpr double other_size = 10;
  const Event* lasting = find(kind, at, cause);
  return lasting != nullptr && amount < other_size * lasting->amount && lasting->amount < other_size * amount;
}

void Journal::continue_or_add(Event event) {
  // Counters of one kind come and go side by side, but a rate after FEC is another thing than one before it.
  if (goes_on(event.kind, *event.at, event.amount, event.kind == Event::Kind::ber ? event.cause : "")) return;
  end(event.kind, *event.at, event.since.value_or(previous_.value_or(now_)));
  add(std::move(event));
}

void Journal::end(Event::Kind kind, const PortKey& at, Timestamp time) {
  if (Event* lasting = find(kind, at)) lasting->ended = time;
}

Event event_at(Event::Kind kind, const model::Fabric& fabric, model::PortRef at, std::string message) {
  const auto& peer = fabric.port(at).peer;
  return {kind, fabric.key(at), peer ? std::optional(fabric.key(*peer)) : std::nullopt, std::move(message)};
}

}  // namespace ibsh::history
