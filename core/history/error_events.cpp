#include "history/error_events.h"

#include "base/text.h"
#include "checks/ber.h"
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

/// By `BerKind`.
constexpr std::array<std::string_view, 3> ber_causes{"raw", "effective", "symbol"};
/// Fewer in one round may be chance.
constexpr double least_bit_errors = 10;

/// By the limits of `check`. Of the rates that are too high, it tells the one that does most harm.
std::optional<Event> ber_event(const Fabric& fabric, PortRef at, const checks::BerJudgement& judged) {
  if (!judged.severity) return std::nullopt;
  auto kind = static_cast<std::size_t>(judged.worst);
  for (std::size_t later = kind + 1; later < ber_causes.size(); ++later) {
    const auto& ber = judged.rates.at(later);
    if (ber && static_cast<double>(ber->errors) >= least_bit_errors && ber->rate > judged.limits.at(later).value_or(1))
      kind = later;
  }
  const double rate = judged.rates.at(kind)->rate;
  Event event = event_at(Kind::ber, fabric, at,
                         fmt::format("the {} bit error rate is {} (limit {})", ber_causes.at(kind),
                                     checks::short_rate(rate), checks::short_rate(*judged.limits.at(kind))));
  event.amount = rate;
  event.cause = ber_causes.at(kind);
  return event;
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
}

void note_bit_errors(const Comparison& rounds, const checks::Options& options, PortRef at, Journal& journal) {
  const Fabric& fabric = rounds.after.fabric;
  const PortKey key = fabric.key(at);
  const auto rows = rows_across<BitErrors>(rounds.before.fabric, fabric, key);
  if (rows ? !rounds.is_timed : row_with<BitErrors>(rounds.before.fabric, key) != nullptr) return;
  const auto judged = checks::judge_ber(fabric, options, at);
  if (!judged || judged->counted.received_bits == 0) return;
  auto event = ber_event(fabric, at, *judged);
  // A rate after FEC can be too low for one round to show it, and has not ended while the raw rate stays too high.
  const Event* lasting = journal.find(Kind::ber, key);
  if (event && event->cause == ber_causes.front() && lasting != nullptr && lasting->cause != event->cause &&
      lasting->amount * static_cast<double>(judged->counted.received_bits) < 2 * least_bit_errors)
    return;
  if (rows) return note_rate(Kind::ber, key, std::move(event), rows->before.read_at, journal);
  if (event) journal.add(std::move(*event));
}

}  // namespace

std::optional<Event> counter_event(Kind kind, const Fabric& fabric, PortRef at, const readings::CounterValues& counts,
                                   std::optional<Duration> time) {
  constexpr double usual_seconds = 60;
  std::vector<std::string> parts;
  double total = 0;
  std::string_view cause;
  for (const std::size_t i : counters_of(kind)) {
    const auto count = counts[i];
    const std::uint64_t most = time ? checks::most_in_period(i, seconds_in(*time)) : *checks::built_in_thresholds()[i];
    if (!count || count->count <= most) continue;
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
  const checks::Options options{.baseline = &rounds.before.fabric};
  for (const model::NodeId id : fabric.nodes_in_order()) {
    for (const PortNumber number : fabric.nodes[id].linked_ports()) {
      note_port_errors(rounds, {id, number}, journal);
      note_bit_errors(rounds, options, {id, number}, journal);
    }
  }
  // A port without a link counts nothing.
  const PortFinder finder(fabric);
  for (const Kind kind : {Kind::errors, Kind::discards, Kind::ber}) {
    for (Event* event : journal.all_lasting(kind)) {
      const auto at = finder.find(event->at);
      if (!at || std::ranges::count(fabric.nodes[at->node].linked_ports(), at->port) == 0) event->ended = rounds.now;
    }
  }
}

}  // namespace ibsh::history
