#include "commands/history/evidence.h"

#include "base/text.h"
#include "history/latest.h"
#include "history/past.h"
#include "history/states.h"
#include "history/topology.h"
#include "readings/bit_errors.h"
#include "readings/catalog.h"
#include "readings/counters.h"
#include "readings/down_port.h"
#include "readings/far_end.h"
#include "readings/link_down.h"
#include "readings/uptime.h"
#include "suspects/loose_ends.h"
#include "suspects/ranking.h"
#include "suspects/remembered.h"

namespace ibsh::commands {

using namespace std::chrono_literals;
using history::Event;

Evidence::Evidence(Session& session, std::shared_ptr<const history::Store> store, history::Window window,
                   model::Timestamp now)
    : session_(session), store_(std::move(store)), window_(window), now_(now) {
  if (store_) {
    gather_from_history();
  } else {
    gather_without_history();
  }
  const auto far_ends = store_ ? history::reading_at(*store_, readings::reading_named(readings::FarEnd::topic.name()),
                                                     store_->round_after(window_.until)->id)
                               : nullptr;
  suspects::tie_loose_ends(fabric, events, store_ ? far_ends.get() : samples_of(fabric, readings::FarEnd::topic));
  session_.names().apply(fabric);
  if (store_) add_ports_down_from_start();
}

void Evidence::gather_without_history() {
  history::Step step = take_step(live_source(session_), {}, history::Effort::look);
  fabric = std::move(step.state.fabric);
  events = std::move(step.events);
  std::ranges::move(suspects::remembered_events(fabric), std::back_inserter(events));
  caveats_.emplace_back(
      "There is no history, so this goes by what the devices still remember, mostly without a time: `ib watch` would "
      "keep one.");
  if (const std::size_t unread = fabric.gaps.size() + fabric.unread.size(); unread > 0)
    caveats_.push_back(fmt::format("{} could not be read: see `ib check`.", counted(unread, "thing")));
}

void Evidence::gather_from_history() {
  const history::Round first = *store_->first_round();
  history::Round last = *store_->last_round();
  fabric = named_atlas(session_, *store_, store_->round_after(window_.until)->id);
  events = store_->events_during(suspects::context_of(window_));
  if (needs_look(last)) look(last);
  if (first.time > window_.since + 3s) add_remembered(first, last);
  if (last.time < window_.until - 3s)
    caveats_.push_back(fmt::format("Nothing is recorded after {}.", clock(last.time)));
  if (last.time < window_.since)
    problems.push_back({.message = "nothing was recorded in that time, so nothing is known of it"});
  if (const auto partial = store_->partial_rounds(window_); partial > 0)
    caveats_.push_back(fmt::format("In {}, part of the fabric could not be read.",
                                   counted(static_cast<std::size_t>(partial), "round")));
}

bool Evidence::needs_look(const history::Round& last) const {
  const Session::Recording& recording = session_.recording();
  // Another process's simulator is not this one.
  if (store_->is_simulated() != session_.is_simulated() || (session_.is_simulated() && !recording.recorder))
    return false;
  if (last.time >= window_.until + 3s) return false;
  if (recording.recorder && recording.interventions != session_.interventions()) return true;
  // A running watch will have the rest soon, and a large fabric takes seconds to read.
  const bool is_watched = last.interval && !recording.recorder && now_ - last.time < *last.interval + 10s;
  return !is_watched && last.time < window_.until - 3s;
}

void Evidence::look(history::Round& last) {
  try {
    const auto& recorder = session_.recording().recorder;
    const history::Source source = history::checked_against(*store_, live_source(session_));
    history::State loaded = recorder ? history::State() : history::load_state(*store_);
    session_.names().apply(loaded.fabric);
    history::Step step =
        take_step(source, recorder ? recorder->state() : loaded, history::Effort::look, store_->usual_interval());
    std::erase_if(events, [](const Event& event) { return !event.ended; });
    std::ranges::move(step.events, std::back_inserter(events));
    last = *step.state.round;
    if (last.problems > 0) caveats_.emplace_back("Part of the fabric cannot be read now.");
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::interrupted) throw;
    caveats_.push_back(fmt::format("The fabric cannot be read now ({}).", error.what()));
  }
}

void Evidence::add_remembered(const history::Round& first, const history::Round& last) {
  caveats_.push_back(fmt::format("The history begins at {}; before that, there is only what the devices remembered.",
                                 clock(first.time)));
  const model::Fabric then =
      history::fabric_at(*store_, first,
                         {readings::Counters::topic, readings::BitErrors::topic, readings::LinkDown::topic,
                          readings::DownPort::topic, readings::Uptime::topic});
  // Totals of months say little, once the history has seen some of the time itself.
  const bool has_seen_some = std::min(last.time, window_.until) - first.time > 3s;
  for (Event& event : suspects::remembered_events(then)) {
    if (!has_seen_some || event.since > window_.since) events.push_back(std::move(event));
  }
}

/// They have no event, and a host behind one has never been seen.
void Evidence::add_ports_down_from_start() {
  const history::Round first = *store_->first_round();
  const auto rows = history::reading_at(*store_, readings::reading_named(readings::DownPort::topic.name()), first.id);
  if (!rows) return;
  std::set<std::optional<model::PortKey>> told;
  for (const Event& event : events) {
    if (event.kind == Event::Kind::link_down) told.insert(event.at);
  }
  const history::PortFinder finder(fabric);
  for (const model::PortKey& key : rows->keys()) {
    const auto at = finder.find(key);
    if (!at || fabric.port(*at).peer || told.contains(key) ||
        !history::row_with<readings::DownPort>(rows.get(), key)->was_up())
      continue;
    events.push_back({.kind = Event::Kind::link_down,
                      .at = key,
                      .message = "the port had a link, and is down",
                      .time = first.time,
                      .seen = first.time});
  }
}

model::Fabric Evidence::addressed_at(model::Timestamp time) const {
  if (!store_) return fabric;
  // A port that had just fallen has its LID only in the round before.
  return history::topology_at(*store_, store_->round_at(time).value_or(*store_->first_round()));
}

std::vector<std::string> Evidence::caveats(const suspects::Paths& paths) const {
  constexpr std::size_t most_told = 3;
  std::vector<std::string> all = caveats_;
  std::size_t told = 0;
  for (const Event& event : events) {
    const bool is_of_fabric =
        event.kind == Event::Kind::gap || event.kind == Event::Kind::clock_step || event.kind == Event::Kind::sm_change;
    if (!is_of_fabric || event.time < window_.since + 3s || event.since > window_.until || ++told > most_told) continue;
    all.push_back(fmt::format("Up to {}, {}{}.", clock(event.time), event.message,
                              event.kind == Event::Kind::gap ? ", so what happened then has no exact time" : ""));
  }
  const std::vector<model::PortRef> ports = paths.ports();
  for (const auto& [topic, what] :
       {std::pair(readings::Counters::topic, "Counters"), std::pair(readings::BitErrors::topic, "Bit error rates")}) {
    const model::Samples* samples = samples_of(fabric, topic);
    const auto known = store_ ? history::subjects_of(*store_, topic)
                              : std::set<model::PortKey>(samples->keys().begin(), samples->keys().end());
    const auto unknown =
        std::ranges::count_if(ports, [&](model::PortRef at) { return !known.contains(fabric.key(at)); });
    if (unknown > 0)
      all.push_back(
          fmt::format("{} are unknown for {} of the {} on the paths.", what, unknown, counted(ports.size(), "port")));
  }
  return all;
}

}  // namespace ibsh::commands
