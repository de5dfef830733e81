#include "commands/phy/link_past.h"

#include "commands/history/past.h"
#include "commands/source.h"
#include "history/past.h"
#include "suspects/remembered.h"

namespace ibsh::commands {
namespace {

using history::Event;
using Kind = Event::Kind;

bool is_doing_of_people(const Event& event) {
  return event.cause == "command" || event.cause == "peer_command" || event.cause == "peer_restart" ||
         event.cause == "unplugged";
}

/// Those of the cable as it is plugged in now, oldest first.
std::vector<Event> faults_among(std::span<const Event> events) {
  constexpr std::array of_the_cable{Kind::link_down, Kind::link_flap, Kind::link_degraded, Kind::errors, Kind::ber};
  std::vector<Event> faults;
  for (const Event& event : events) {
    if (event.cause == "unplugged" || event.kind == Kind::cable_swapped || event.kind == Kind::cable_moved ||
        event.kind == Kind::link_moved) {
      faults.clear();
    } else if (event.kind == Kind::restart) {
      // The link was down, or counted errors, because that node was away.
      std::erase_if(faults, [&](const Event& fault) {
        return fault.cause != "signal" && fault.cause != "module" && fault.seen > event.since.value_or(event.time);
      });
    } else if (std::ranges::count(of_the_cable, event.kind) > 0 && !is_doing_of_people(event)) {
      faults.push_back(event);
    }
  }
  return faults;
}

}  // namespace

void weigh_past(Session& session, const Arguments& arguments, const model::Fabric& fabric,
                std::span<const model::PortRef> ends, checks::LinkVerdict& verdict) {
  using State = checks::LinkVerdict::State;
  constexpr std::size_t most_told = 3;
  if (verdict.state == State::down || !fabric.taken_at) return;
  const bool is_quiet = verdict.state != State::suspect;
  const model::Timestamp now = *fabric.taken_at;
  const history::Window week{now - history::longest_missed, now};
  std::vector<Event> faults;
  if (!arguments.has(from_option.name)) faults = faults_among(events_in_history(session, fabric, ends, week));
  if (faults.empty() && is_quiet) {
    auto drop = suspects::remembered_drops(fabric, {ends.front(), ends.back()});
    if (drop && !drop->cause.empty() && !is_doing_of_people(*drop) && drop->time >= week.since)
      faults.push_back(std::move(*drop));
  }
  if (faults.empty()) return;

  const history::PortFinder finder(fabric);
  const auto end_of = [&](const Event& event) { return finder.find(event.at).value_or(ends.front()); };
  const auto is_dated = [&](const Event& event) { return event.id != 0 || event.since >= week.since; };
  for (const Event& fault : std::span(faults).last(std::min(faults.size(), most_told))) {
    const bool has_time = fault.id != 0 || fault.since == fault.time;
    verdict.evidence.push_back(fmt::format("{}: {}{}", fabric.label(end_of(fault)),
                                           has_time ? "by " + history::short_time(fault.time, now) + ", " : "",
                                           fault.message));
  }
  if (faults.size() > most_told)
    verdict.evidence.push_back(fmt::format("`ib history` has {} more of this week", faults.size() - most_told));
  if (!is_quiet) return;
  const std::string mending = "reseat both ends, and clean a fibre's connectors; then swap the cable";
  if (is_dated(faults.back())) {
    verdict.state = State::suspect;
    verdict.suspect = end_of(faults.back());
    verdict.conclusion = "no fault shows now, but the link has failed in the last week";
    verdict.action = mending;
  } else {
    verdict.state = State::unknown;
    verdict.conclusion = "no fault shows now, but the link has failed, and the devices do not tell when";
    verdict.action = "if a job failed across it, " + mending + ". `ib counters NODE/PORT -clear` retires an old drop";
  }
}

}  // namespace ibsh::commands
