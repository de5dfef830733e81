#include <filesystem>
#include <thread>

#include "base/text.h"
#include "commands/fabric/finding_rows.h"
#include "commands/history/access.h"
#include "commands/history/history_commands.h"
#include "commands/output_file.h"
#include "commands/source.h"
#include "history/sockets.h"
#include "history/topology.h"
#include "report/exposition.h"
#include "report/metrics.h"

namespace ibsh::commands {
namespace {

using namespace std::chrono_literals;
using history::Event;

history::Recorder& recorder_of(Session& session) {
  auto& recorder = session.recording().recorder;
  if (recorder) return *recorder;
  const auto& path = session.history_path();
  if (!path && !session.is_simulated()) fail(ErrorKind::usage, "HOME is not set: name a file with --history");
  std::error_code left_to_the_recorder;
  if (path && !session.names_history())
    std::filesystem::create_directories(std::filesystem::path(*path).parent_path(), left_to_the_recorder);
  recorder = std::make_shared<history::Recorder>(path, session.is_simulated(), session.names());
  return *recorder;
}

void write_metrics(Session& session, const Arguments& arguments, bool has_recorded) {
  const auto path = arguments.option("metrics");
  if (!path) return;
  const auto& recorder = session.recording().recorder;
  report::Exposition own;
  own.add("ibsh_history_up", "Whether the last round was recorded.", "", has_recorded ? 1U : 0U);
  if (recorder && recorder->state().round) {
    const history::Round& round = *recorder->state().round;
    own.add("ibsh_history_round_timestamp_seconds", "When the last recorded round ended.", "",
            history::seconds_in(round.time.time_since_epoch()));
    own.add("ibsh_history_round_mads", "The MADs that it sent.", "", round.mads);
    std::map<std::string_view, std::size_t> open;
    for (const Event& event : recorder->state().open) ++open[to_string(event.kind)];
    for (const auto& [name, count] : recorder->store()->event_counts()) {
      const std::string labels = report::Exposition::labels({{"event", name}});
      own.add("ibsh_history_events_total", "The events in the history.", labels, count);
      if (const auto kind = history::event_kind_named(name); kind && Event{*kind}.is_lasting())
        own.add("ibsh_history_open_events", "Those that have not ended.", labels, open[name]);
    }
  }
  const auto fabric = has_recorded ? std::optional(history::without_old_rows(recorder->state().fabric)) : std::nullopt;
  OutputFile file(session, arguments, *path, metrics_file);
  file.write(report::fabric_metrics(fabric ? &*fabric : nullptr) + own.text());
  file.commit();
}

/// If the round fails, the metrics say so, for a file left as it was would go on looking healthy.
std::vector<Event> take_round(Session& session, const Arguments& arguments, std::optional<history::Duration> interval) {
  try {
    const history::Source source = live_source(session);
    std::vector<Event> events = recorder_of(session).record(source, interval);
    session.recording().interventions = session.interventions();
    return events;
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::interrupted && error.kind() != ErrorKind::refused)
      write_metrics(session, arguments, false);
    throw;
  }
}

void check_metrics_file(const Session& session, const Arguments& arguments) {
  if (const auto path = arguments.option("metrics")) const OutputFile trial(session, arguments, *path, metrics_file);
}

/// The fabric alone cannot name a node that has gone.
model::Fabric fabric_to_name(Session& session, std::span<const Event> events) {
  return events.empty() ? model::Fabric() : named_atlas(session, *session.recording().recorder->store());
}

void print_events(Session& session, std::vector<Event> events, Format format) {
  const model::Fabric atlas = fabric_to_name(session, events);
  history::join_planes(atlas, events);
  const EventPresenter presenter(atlas);
  session.monitor().progress_ended();
  for (const Event& event : events) {
    session.emit_line(format == Format::json
                          ? render_json_line(presenter.row(event))
                          : fmt::format("{} {} {}: {}", history::iso_time(event.time), to_string(event.kind),
                                        presenter.place(event.at, event.peer), event.message));
  }
}

/// On the simulator `Session::pause` takes no time, so a watch without end would spin.
void wait_in_real_time(Monitor& monitor, history::Duration time) {
  for (; time > 0ms; time -= 100ms) {
    if (monitor.take_stop_request()) fail(ErrorKind::interrupted, "interrupted");
    std::this_thread::sleep_for(std::min(time, 100ms));
  }
}

void add_new_problems(const std::vector<Problem>& problems, Result& result) {
  std::set<std::string> known;
  for (const Problem& problem : result.problems) known.insert(problem.describe());
  std::ranges::copy_if(problems, std::back_inserter(result.problems),
                       [&](const Problem& problem) { return !known.contains(problem.describe()); });
}

/// What a later round may not meet again, such as a local link that is down or a disk that is full.
bool may_pass(const Error& error) {
  using enum ErrorKind;
  return std::ranges::count(std::array{port_down, no_port, timeout, status, io}, error.kind()) > 0;
}

}  // namespace

Result record_round(Session& session, const Arguments& arguments) {
  check_metrics_file(session, arguments);
  std::vector<Event> events = take_round(session, arguments, std::nullopt);
  write_metrics(session, arguments, true);
  const history::State& state = session.recording().recorder->state();
  const model::Fabric atlas = fabric_to_name(session, events);
  history::join_planes(atlas, events);
  const EventPresenter presenter(atlas);
  List rows;
  List table;
  for (const Event& event : events) {
    rows.emplace_back(presenter.row(event));
    table.emplace_back(presenter.table_row(event, state.round->time));
  }
  const auto with_events = [&](List list) {
    return Record{{"round", static_cast<std::uint64_t>(state.round->id)},
                  {"time", history::iso_time(state.round->time)},
                  {"mads", state.round->mads},
                  {"file", session.history_path()},
                  {"events", std::move(list)}};
  };
  return {.value = with_events(rows),
          .problems = problems_in(state.fabric),
          .summary = events.empty() ? Value("") : Value(std::move(table)),
          .footer =
              fmt::format("Round {} is in {}: {}, {}.", state.round->id, session.recording().recorder->store()->name(),
                          counted(events.size(), "event"), counted(state.round->mads, "MAD")),
          .for_scripts = with_events(with_every_key(rows))};
}

Result watch_fabric(Session& session, const Arguments& arguments) {
  const history::Duration interval = interval_in(arguments, 0.1, 86400).value_or(1min);
  const auto count_text = arguments.option("count");
  const auto count = count_text ? within("-count", [&] { return parse_in_range(*count_text, 1, 100'000'000); }) : 0;
  const Format format = arguments.printed_as.value_or(Format::table);
  if (format == Format::csv) fail(ErrorKind::usage, "`ib watch` prints text or json; for csv, ask `ib history`");
  check_metrics_file(session, arguments);
  session.engine();
  recorder_of(session);
  std::string trouble;
  bool was_partial = false;
  Result result{.is_told = true};
  for (std::uint64_t done = 1;; ++done) {
    const model::Timestamp started = session.now();
    std::vector<Event> events;
    try {
      events = take_round(session, arguments, interval);
      write_metrics(session, arguments, true);
      if (!std::exchange(trouble, {}).empty()) session.monitor().warn("recording again");
      const std::vector<Problem> problems = problems_in(session.recording().recorder->state().fabric);
      if (count != 0) {
        add_new_problems(problems, result);
      } else if (!std::exchange(was_partial, !problems.empty()) && was_partial) {
        session.monitor().warn(
            fmt::format("{} could not be read, as {}", counted(problems.size(), "thing"), problems.front().describe()));
      }
    } catch (const Error& error) {
      if (!may_pass(error)) throw;
      if (std::exchange(trouble, error.what()) != trouble) session.monitor().warn("this round failed: " + trouble);
      if (count != 0) add_new_problems({{.message = "not every round was recorded"}}, result);
      // The adapter may have been reset, and then its port must be opened again.
      if (!session.is_simulated()) session.close();
    }
    print_events(session, std::move(events), format);
    if (done == count) return result;
    const history::Duration rest = std::clamp(started + interval - session.now(), 0ms, interval);
    if (session.is_simulated() && count != 0) {
      session.pause(rest);
    } else {
      wait_in_real_time(session.monitor(), rest);
    }
  }
}

}  // namespace ibsh::commands
