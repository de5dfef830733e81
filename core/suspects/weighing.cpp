#include "suspects/weighing.h"

#include <cmath>

namespace ibsh::suspects {
namespace {

using namespace std::chrono_literals;
using history::Duration;
using history::Event;
using history::seconds_in;

/// From 0 at `least`, rising by one for each factor of ten, up to `most`.
double decades_above(double amount, double least, double most) {
  return std::clamp(std::log10(std::max(amount, least) / least), 0.0, most);
}

double harm_of_finding(const Event& event, bool is_at_host) {
  if (event.cause == "link_width" || event.cause == "link_speed") return 45;
  if (event.cause == "port_state" || event.cause == "duplicate_lid" || event.cause == "no_lid") return 70;
  // A switch whose agent hangs still forwards.
  if (event.cause == "unresponsive") return is_at_host ? 60 : 20;
  return event.cause == "module" ? 15 : 0;
}

}  // namespace

// Packets that are lost for seconds end a job; lost now and then, they may; a slow link or waiting only slows it.
double harm_of(const Event& event, bool is_at_host) {
  using enum Event::Kind;
  switch (event.kind) {
    case switch_lost:
    case restart: return 100;
    // Nothing can route round a host's only link.
    case link_down:
    case link_moved: return is_at_host ? 90 : 80;
    case link_flap: return (is_at_host ? 85 : 75) + (2 * decades_above(event.amount, 1, 2));
    case link_degraded: return 70;
    case errors: return 35 + (6 * decades_above(event.amount, 0.01, 5));
    case ber:
      if (event.cause == "raw") return 20 + (5 * decades_above(event.amount, 1e-6, 3));
      return (event.cause == "symbol" ? 45 : 35) + (4 * decades_above(event.amount, 1e-13, 5));
    case discards: return 20 + (3 * decades_above(event.amount, 0.1, 4));
    case congestion: return 15 + (5 * decades_above(event.amount, 1e4, 5));
    case finding: return harm_of_finding(event, is_at_host);
    default: return 0;
  }
}

Timing timing_of(const Event& event, const Question& question) {
  using enum Timing::Kind;
  // A link takes a while to train and be routed, and a device's timer is coarse.
  constexpr Duration settling = 30s;
  // Rounds take time, and people give times in whole seconds.
  constexpr Duration jitter = 3s;
  const auto [start, end] = question.window;
  const history::Timestamp latest = std::min(event.seen, event.time + settling);
  const history::Timestamp earliest = event.since.value_or(history::Timestamp());
  const Duration span = latest - earliest;
  const Duration overlap = std::min(latest, end) - std::max(earliest, start);
  if (overlap < std::min(jitter, span / 2) || overlap < 0ms) {
    const bool goes_on = event.is_lasting() && earliest < start && latest <= start + jitter &&
                         (!event.ended || *event.ended > start + jitter);
    return goes_on ? Timing{standing, 1} : Timing{};
  }
  Timing timing{during, 1};
  if (span - overlap > std::max(jitter, span / 10)) {
    const double share = seconds_in(overlap) / seconds_in(span);
    timing = {span > 24h ? undated : perhaps, 0.4 + (0.5 * share)};
  }
  if (const auto& failed_at = question.failed_at) {
    // What came later counts only because the hosts' clocks may be off, and then below all that came before.
    if (timing.kind != during && earliest > *failed_at - jitter) return {};
    if (earliest > *failed_at + 10s) timing.weight *= 0.2;
    // With NCCL's usual retries, a transfer fails half a minute after its path did.
    if (!event.is_lasting() && latest < *failed_at - 2min) timing.weight *= 0.6;
  }
  return timing;
}

bool is_chronic(std::span<const Event* const> earlier, std::span<const Event* const> during, history::Window window) {
  if (earlier.empty()) return false;
  const auto highest = [](std::span<const Event* const> events) {
    return (*std::ranges::max_element(events, {}, &Event::amount))->amount;
  };
  const Event& sample = *during.front();
  if (sample.kind == Event::Kind::link_flap || sample.kind == Event::Kind::link_down) {
    const auto drops = [](std::span<const Event* const> events) {
      return std::accumulate(events.begin(), events.end(), 0.0, [](double sum, const Event* event) {
        return sum + (event->kind == Event::Kind::link_flap ? event->amount : 1);
      });
    };
    const double before = seconds_in(window.since - earlier.front()->since.value_or(earlier.front()->time));
    const double expected = drops(earlier) * seconds_in(window.until - window.since) / std::max(before, 1.0);
    return drops(earlier) >= 3 && drops(during) <= 3 * expected;
  }
  const bool is_rate = sample.kind >= Event::Kind::errors && sample.kind <= Event::Kind::congestion;
  const bool went_on = std::ranges::any_of(
      earlier, [&](const Event* event) { return !event->ended || *event->ended > window.since - 5s; });
  const bool has_new_cause =
      sample.kind == Event::Kind::ber && harm_of(sample, false) > harm_of(*earlier.back(), false) + 4;
  return is_rate && !has_new_cause && (went_on || earlier.size() >= 2) && highest(during) < 10 * highest(earlier);
}

}  // namespace ibsh::suspects
