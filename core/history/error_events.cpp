#include "history/error_events.h"

#include "base/text.h"
#include "checks/thresholds.h"
#include "history/journal.h"
#include "readings/bit_errors.h"

namespace ibsh::history {
namespace {

using model::Fabric;
using model::PortRef;
using readings::BitErrors;
using Kind = Event::Kind;

/// The counters that tell of this very link, or of packets that this very port dropped. The others tell of damage
/// elsewhere, or of management traffic.
std::span<const std::size_t> counters_of(Kind kind) {
  using wire::counter_index;
  static const std::array of_the_link{counter_index("symbol_errors"), counter_index("link_error_recovery"),
                                      counter_index("rcv_errors"), counter_index("local_link_integrity_errors"),
                                      counter_index("excessive_buffer_overruns")};
  static const std::array of_drops{counter_index("xmit_discards"), counter_index("xmit_constraint_errors"),
                                   counter_index("rcv_constraint_errors")};
  return kind == Kind::errors ? std::span<const std::size_t>(of_the_link) : of_drops;
}

std::optional<Event> ber_event(const Fabric& fabric, PortRef at, const BitErrors& errors) {
  struct Level {
    std::string_view name;
    std::optional<readings::Ber> ber;
    double most;
  };
  for (const Level& level : {Level{"symbol", symbol_ber(errors), 1e-13},
                             Level{"effective", effective_ber(errors), 1e-12}, Level{"raw", raw_ber(errors), 5e-6}}) {
    if (!level.ber || level.ber->errors < 3 || level.ber->rate <= level.most) continue;
    Event event =
        event_at(Kind::ber, fabric, at, fmt::format("the {} bit error rate is {}", level.name, to_string(*level.ber)));
    event.amount = level.ber->rate;
    event.cause = level.name;
    return event;
  }
  return std::nullopt;
}

void note_rate(Kind kind, const PortKey& key, std::optional<Event> event, Timestamp since, Journal& journal) {
  if (!event) return journal.end(kind, key, since);
  event->since = since;
  journal.continue_or_add(std::move(*event));
}

void note_port_errors(const Comparison& rounds, PortRef at, Journal& journal) {
  const Fabric& fabric = rounds.after.fabric;
  const PortKey key = fabric.key(at);
  if (const auto rows = rows_across<readings::Counters>(rounds.before.fabric, fabric, key)) {
    const readings::CounterGrowth growth = growth_between(rows->before, rows->after);
    // After a step of the clock the counts still hold, but their time does not.
    const auto time = rounds.is_timed ? std::optional(rows->after.read_at - rows->before.read_at) : std::nullopt;
    for (const Kind kind : {Kind::errors, Kind::discards})
      note_rate(kind, key, counter_event(kind, fabric, at, growth.values, time), rows->before.read_at, journal);
  }
  const auto* errors = row_with<BitErrors>(fabric, key);
  if (const auto rows = rows_across<BitErrors>(rounds.before.fabric, fabric, key)) {
    BitErrors before = rows->before;
    // Then only the device's own timer can tell that they were cleared.
    if (!rounds.is_timed) before.read_at = rows->after.read_at;
    const BitErrors growth = growth_between(before, rows->after);
    if (growth.received_bits > 0)
      note_rate(Kind::ber, key, ber_event(fabric, at, growth), rows->before.read_at, journal);
  } else if (errors != nullptr && row_with<BitErrors>(rounds.before.fabric, key) == nullptr) {
    if (auto event = ber_event(fabric, at, *errors)) journal.add(std::move(*event));
  }
}

}  // namespace

std::optional<Event> counter_event(Kind kind, const Fabric& fabric, PortRef at, const readings::CounterValues& counts,
                                   std::optional<Duration> time) {
  constexpr double usual_seconds = 60;
  const double share = time ? std::clamp(seconds_in(*time) / 3600, 0.0, 1.0) : 1;
  std::vector<std::string> parts;
  double total = 0;
  std::string_view cause;
  for (const std::size_t i : counters_of(kind)) {
    const auto count = counts[i];
    if (!count || static_cast<double>(count->count) <= share * static_cast<double>(*checks::built_in_thresholds()[i]))
      continue;
    if (parts.empty()) cause = wire::counters()[i].name;
    parts.push_back(
        fmt::format("{} rose by {}{}", wire::counters()[i].name, count->saturated ? "at least " : "", count->count));
    total += static_cast<double>(count->count);
  }
  if (parts.empty()) return std::nullopt;
  Event event = event_at(kind, fabric, at, join(parts, ", ") + (time ? " in " + duration_text(*time) : ""));
  event.amount = total / (time ? std::max(seconds_in(*time), 1.0) : usual_seconds);
  event.cause = cause;
  return event;
}

void note_errors(const Comparison& rounds, Journal& journal) {
  const Fabric& fabric = rounds.after.fabric;
  for (const model::NodeId id : fabric.nodes_in_order()) {
    for (const PortNumber number : fabric.nodes[id].linked_ports()) note_port_errors(rounds, {id, number}, journal);
  }
  // A port without a link counts nothing.
  const PortFinder finder(fabric);
  for (const Kind kind : {Kind::errors, Kind::discards, Kind::ber}) {
    for (Event* event : journal.all_lasting(kind)) {
      if (const auto at = finder.find(event->at); !at || !fabric.port(*at).peer) event->ended = rounds.now;
    }
  }
}

}  // namespace ibsh::history
