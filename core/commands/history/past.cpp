#include "commands/history/past.h"

#include "commands/history/access.h"
#include "history/past.h"
#include "history/sockets.h"
#include "history/topology.h"
#include "readings/bit_errors.h"
#include "readings/link_down.h"
#include "readings/link_state.h"
#include "report/timeline.h"

namespace ibsh::commands {
namespace {

/// Returns nothing if there is no history, or if it is of no use for this fabric.
template <class Use>
auto with_history_of(Session& session, const model::Fabric& fabric, Use use) -> decltype(use(*open_history(session))) {
  try {
    const auto store = open_history(session);
    if (!store) return {};
    // A history of a simulated fabric can be asked about anywhere, but tells nothing of a real one, nor the reverse.
    if (fabric.nodes[fabric.origin.node].route) history::require_same_kind(*store, session.is_simulated());
    history::require_same_fabric(*store, fabric);
    return use(*store);
  } catch (const Error& error) {
    if (session.names_history() || error.kind() == ErrorKind::interrupted) throw;
    session.warn_once(fmt::format("the history is left out: {}", error.what()));
    return {};
  }
}

}  // namespace

model::Fabric fabric_at_option(Session& session, const Arguments& arguments, const model::Topics& topics) {
  using namespace std::chrono_literals;
  if (arguments.has("from"))
    fail(ErrorKind::usage, "-at takes the fabric from the history, so it does not go with -from");
  const auto store = require_history(session);
  const model::Timestamp now = now_in(session, store.get());
  const model::Timestamp time = *time_option(arguments, at_option.name, now);
  if (time > now + 1s) fail(ErrorKind::value, "-at: {} is still to come", history::short_time(time, now));
  // Times are printed in whole seconds, and must lead back to their round.
  const auto round = store->round_at(time == std::chrono::floor<std::chrono::seconds>(time) ? time + 999ms : time);
  if (!round) {
    fail(ErrorKind::value, "-at: the history begins at {}, which is after {}",
         history::short_time(store->first_round()->time, now), history::short_time(time, now));
  }
  if (time - round->time > std::max<history::Duration>(3 * round->interval.value_or(1min), 3min)) {
    session.monitor().warn(fmt::format("nothing was recorded at {}: this is the fabric {} earlier",
                                       history::short_time(time, now), history::duration_text(time - round->time)));
  }
  // A live check reads these only at the links that it suspects.
  model::Topics all = topics;
  if (all.contains(readings::BitErrors::topic)) all.insert({readings::LinkDown::topic, readings::LinkState::topic});
  model::Fabric fabric = history::fabric_at(*store, *round, all);
  session.names().apply(fabric);
  return fabric;
}

std::optional<model::Fabric> baseline_in_history(Session& session, const Arguments& arguments,
                                                 const model::Fabric& fabric) {
  return with_history_of(session, fabric, [&](const history::Store& store) {
    auto baseline = history::baseline_for(store, fabric, !arguments.has(at_option.name));
    if (baseline) session.names().apply(*baseline);
    return baseline;
  });
}

std::vector<history::Event> events_in_history(Session& session, const model::Fabric& fabric,
                                              std::span<const model::PortRef> ports, history::Window window) {
  constexpr std::size_t most_events = 10'000;
  return with_history_of(session, fabric, [&](const history::Store& store) {
    history::Store::EventFilter filter;
    for (const model::PortRef at : ports) {
      for (const model::PortKey& key : {fabric.key(at), fabric.key({at.node})}) {
        if (const auto id = store.find_id(key)) filter.port_ids.emplace_back(static_cast<std::uint64_t>(*id));
      }
    }
    // After the clock was set back, what was recorded last lies in the future.
    return store.events_in({window.since, std::max(window.until, store.last_round()->time)}, most_events, filter);
  });
}

std::string caveat_on_baseline(const model::Fabric& baseline, const model::Fabric& fabric) {
  const history::Duration age = *fabric.taken_at - *baseline.taken_at;
  if (age < history::youngest_baseline) return "The history is too young to give rates, so errors are totals.";
  if (age > history::oldest_baseline) {
    return fmt::format("Counters that have not risen in {}, by the history, are left out; -totals judges all.",
                       history::duration_text(age));
  }
  return fmt::format("Errors are those of the last {}, by the history; -totals judges all.",
                     history::duration_text(age));
}

std::string history_html(Session& session, const model::Fabric& fabric) {
  constexpr std::size_t most_events = 2000;
  constexpr std::size_t most_trends = 30;
  return with_history_of(session, fabric, [&](const history::Store& store) {
    const history::Window week{std::max(*fabric.taken_at - std::chrono::days(7), store.first_round()->time),
                               *fabric.taken_at};
    if (week.until <= week.since) return std::string();
    report::Timeline timeline{week, named_atlas(session, store), store.events_in(week, most_events + 1)};
    timeline.is_cut = timeline.events.size() > most_events;
    history::join_planes(timeline.atlas, timeline.events);
    const auto trends = history::worsening_ports(store, week);
    timeline.worsening_count = trends.size();
    for (const history::Trend& trend : std::span(trends).first(std::min(trends.size(), most_trends)))
      timeline.worsening.emplace_back(trend, history::series_of(store, trend.at, week));
    return report::timeline_html(timeline);
  });
}

}  // namespace ibsh::commands
