#include "history/recorder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "base/text.h"
#include "history/journal.h"
#include "history/latest.h"
#include "history/measures.h"
#include "history/states.h"
#include "history/topology.h"

namespace ibsh::history {
namespace {

using namespace std::chrono_literals;

std::string boot_id() {
  std::string id;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> id;
  return id.substr(0, 8);
}

Round round_ending_now(const Source& source, const State& state) {
  // The source's clock is the host's, and on the simulator some way ahead of it.
  const Timestamp now = source.now();
  const auto ahead = now - std::chrono::floor<Duration>(std::chrono::system_clock::now());
  return {.id = state.round ? state.round->id + 1 : 1,
          .time = now,
          .steady = std::chrono::floor<Duration>(std::chrono::steady_clock::now().time_since_epoch()) + ahead,
          .boot = boot_id(),
          .origin = state.fabric.key(state.fabric.origin),
          .problems = state.fabric.gaps.size() + state.fabric.unread.size()};
}

/// How far the clock was set between two rounds, as far as that shows.
std::optional<Duration> clock_step(const Round& before, const Round& after) {
  const Duration by_the_day = after.time - before.time;
  const Duration skew = before.boot == after.boot ? by_the_day - (after.steady - before.steady) : 0ms;
  if (std::chrono::abs(skew) > 1s + (std::chrono::abs(by_the_day) / 1000)) return skew;
  return by_the_day < 0ms ? std::optional(by_the_day) : std::nullopt;
}

bool is_gap(const Round& before, const Round& after, std::optional<Duration> usual) {
  const Duration longest = before.interval ? (2 * std::max(*before.interval, usual.value_or(0ms))) + 5s
                                           : std::max<Duration>(3 * usual.value_or(5min), 150s);
  return after.time - before.time > longest;
}

}  // namespace

Step take_step(const Source& source, const State& before, Effort effort, std::optional<Duration> usual) {
  Step step{before};
  State& after = step.state;
  const std::uint64_t sent_before = source.engine.statistics().sent;
  step.has_swept = observe(source, after, effort);
  Round& round = after.round.emplace(round_ending_now(source, after));
  round.mads = source.engine.statistics().sent - sent_before;
  after.fabric.taken_at = round.time;

  Journal journal(std::move(after.open), before.round ? std::optional(before.round->time) : std::nullopt, round.time);
  const auto skew = before.round ? clock_step(*before.round, round) : std::nullopt;
  if (skew) {
    journal.add({.kind = Event::Kind::clock_step,
                 .message = fmt::format("the clock was set {} by {}, so this round has no rates",
                                        *skew < 0ms ? "back" : "forward", duration_text(std::chrono::abs(*skew)))});
    after.traffic.reset();
  } else if (before.round && is_gap(*before.round, round, usual)) {
    journal.add(
        {.kind = Event::Kind::gap,
         .message = fmt::format("nothing was recorded for {}", duration_text(round.time - before.round->time))});
  } else {
    step.has_rates = before.round.has_value();
  }
  const Comparison rounds{before, after, round.time, !skew};
  note_links(rounds, note_restarts(rounds, journal), journal);
  note_devices(rounds, journal);
  note_errors(rounds, journal);
  note_congestion(rounds, journal);
  note_findings(rounds, journal);

  step.events = std::move(journal).take_all();
  after.open.clear();
  for (Event& event : step.events) {
    // A fault belongs to the cable that was there until this round, even if it has just been replaced.
    const bool is_of_new_cable = event.kind == Event::Kind::cable_swapped || event.kind == Event::Kind::cable_moved ||
                                 event.kind == Event::Kind::link_up || !before.round;
    const Serials& serials = is_of_new_cable ? after.serials : before.serials;
    if (event.id == 0 && event.at && serials.contains(*event.at)) event.serial = serials.at(*event.at);
    // A sweep does not find a far end that is silent.
    if (event.id == 0 && event.is_lasting() && event.at && !event.peer && after.cables.contains(*event.at))
      event.peer = after.cables.at(*event.at);
    if (!event.ended) after.open.push_back(event);
  }
  return step;
}

Recorder::Lock::Lock(const std::optional<std::string>& path) {
  if (!path) return;
  // What is no history is refused here, so that no lock is left beside it.
  Store::open(*path);
  // SQLite has locks of its own on the file itself, which closing any other descriptor of it would drop.
  std::error_code error;
  const std::string name = std::filesystem::weakly_canonical(*path, error).string() + "-lock";
  descriptor_ = error ? -1 : open(name.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, S_IRUSR | S_IWUSR);
  if (descriptor_ < 0)
    fail(ErrorKind::file, "cannot record in {}: {}", printable(*path), describe_errno(error ? error.value() : errno));
  if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return;
  const int code = errno;
  close(descriptor_);
  if (code != EWOULDBLOCK) fail(ErrorKind::io, "cannot lock {}: {}", printable(name), describe_errno(code));
  fail(ErrorKind::refused, "another ibsh is recording in {}: ask it with `ib history`, or give another --history file",
       printable(*path));
}

Recorder::Lock::~Lock() {
  if (descriptor_ >= 0) close(descriptor_);
}

Recorder::Recorder(const std::optional<std::string>& path, bool is_simulated, const model::NodeNames& names)
    : lock_(path), store_(Store::create(path, is_simulated)), state_(load_state(*store_)) {
  require_same_kind(*store_, is_simulated);
  names.apply(state_.fabric);
}

std::vector<Event> Recorder::record(const Source& source, std::optional<Duration> interval) {
  Step step = take_step(checked_against(*store_, source), state_, Effort::round, store_->usual_interval());
  step.state.round->interval = interval;
  try {
    save(step);
  } catch (const Error&) {
    store_->reload_ports();
    throw;
  }
  state_ = std::move(step.state);
  state_.open.clear();
  std::ranges::copy_if(step.events, std::back_inserter(state_.open), [](const Event& event) { return !event.ended; });
  std::erase_if(step.events, [this](const Event& event) { return event.round != state_.round->id || !event.since; });
  return std::move(step.events);
}

void Recorder::save(Step& step) {
  Store& store = *store_;
  const Round& round = *step.state.round;
  const Transaction transaction(store.database());
  // First, so that the pages that it frees take this round.
  thin_samples(store, round.time);
  const bool has_new_manager =
      std::ranges::any_of(step.events, [](const Event& event) { return event.kind == Event::Kind::sm_change; });
  if (step.has_swept || has_new_manager) save_topology(store, round.id, state_, step.state);
  store.add_round(round);
  save_readings(store, round.id, state_, step.state);
  if (step.has_rates)
    save_samples(store, round.id, {state_.round->time, round.time}, measures_between(state_, step.state));
  store.save_events(step.events, round.id);
  save_latest(store, state_, step.state);
  transaction.commit();
}

Source checked_against(const Store& store, Source source) {
  source.sweep = [&store, sweep = source.sweep] {
    model::Fabric fabric = sweep();
    require_same_fabric(store, fabric);
    return fabric;
  };
  return source;
}

void require_same_kind(const Store& store, bool is_simulated) {
  if (store.is_simulated() == is_simulated) return;
  fail(ErrorKind::refused, "{} is the history of another fabric, a {} one: give another --history file", store.name(),
       is_simulated ? "real" : "simulated");
}

void require_same_fabric(const Store& store, const model::Fabric& fabric) {
  if (is_same_fabric(store, fabric)) return;
  fail(ErrorKind::refused, "{} is the history of another fabric, with other nodes: give another --history file",
       store.name());
}

}  // namespace ibsh::history
