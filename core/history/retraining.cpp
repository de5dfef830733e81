#include "history/retraining.h"

#include <cmath>

#include "readings/bit_errors.h"
#include "readings/counters.h"

namespace ibsh::history {
namespace {

/// Whether a device's timer started anew. It counts coarsely, and drifts from our clock.
bool has_started_anew(double was, double is, Duration elapsed, bool is_timed) {
  return is < was || (is_timed && is < seconds_in(elapsed) + 1 && is < was + (0.999 * seconds_in(elapsed)) - 3);
}

}  // namespace

Retraining retraining_at(const model::Fabric& before, const model::Fabric& after, const PortKey& key, bool is_timed) {
  static const std::size_t link_downed = wire::counter_index("link_downed");
  Retraining found;
  if (const auto rows = rows_across<readings::Counters>(before, after, key)) {
    const readings::CounterGrowth growth = growth_between(rows->before, rows->after);
    found = {growth.values[link_downed].value_or(model::CounterValue{}).count, growth.was_reset, rows->before.read_at};
  }
  const auto errors = rows_across<readings::BitErrors>(before, after, key);
  if (!errors || !errors->before.up_seconds || !errors->after.up_seconds) return found;
  if (has_started_anew(*errors->before.up_seconds, *errors->after.up_seconds,
                       errors->after.read_at - errors->before.read_at, is_timed)) {
    const auto up_at = errors->after.read_at - std::chrono::seconds(std::lround(*errors->after.up_seconds));
    // Bit errors may take turns, and then an earlier round's counters have told of this already.
    if (!found.since || up_at > *found.since + std::chrono::seconds(1) || found.drops > 0) found.up_at = up_at;
  }
  return found;
}

bool restarted_between(const readings::Uptime& before, const readings::Uptime& after, bool is_timed) {
  return has_started_anew(before.seconds, after.seconds, after.read_at - before.read_at, is_timed);
}

std::optional<Timestamp> restart_of(const model::Fabric& before, const model::Fabric& after, const PortKey& node,
                                    bool is_timed) {
  const auto rows = rows_across<readings::Uptime>(before, after, node);
  if (!rows || !restarted_between(rows->before, rows->after, is_timed)) return std::nullopt;
  return rows->after.started_at();
}

}  // namespace ibsh::history
