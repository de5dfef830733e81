#include "history/past.h"

#include "history/latest.h"
#include "history/observer.h"
#include "history/states.h"
#include "history/topology.h"
#include "readings/bit_errors.h"
#include "readings/catalog.h"
#include "readings/counters.h"
#include "readings/link_down.h"
#include "readings/uptime.h"

namespace ibsh::history {
namespace {

using readings::BitErrors;
using readings::Counters;
using readings::LinkDown;

/// A row stands until one of its counts changes, so it holds for the round that is asked about too.
template <class Row>
void bring_forward(model::Fabric& fabric, const std::function<void(Row&)>& change) {
  const model::Samples* saved = samples_of(fabric, Row::topic);
  if (saved == nullptr) return;
  const auto samples = readings::new_samples<Row>();
  for (std::size_t place = 0; place < saved->keys().size(); ++place)
    change(samples->add(saved->keys()[place], *static_cast<const Row*>(saved->row(place))));
  fabric.readings[Row::topic] = samples;
}

model::Fabric with_readings(const Store& store, model::Fabric fabric, const Round& round, const model::Topics& topics) {
  for (const model::Reading* reading : readings::catalog()) {
    auto samples = topics.contains(reading->topic) ? reading_at(store, *reading, round.id) : nullptr;
    if (!samples) continue;
    fabric.topics.insert(reading->topic);
    fabric.readings[reading->topic] = std::move(samples);
  }
  bring_forward<Counters>(fabric, [&](Counters& row) {
    row.read_at = round.time;
    for (std::size_t i = 0; i < wire::counter_count; ++i) {
      if (wire::counters()[i].kind != wire::Counter::Kind::error) row.values.set(i, std::nullopt);
    }
  });
  bring_forward<LinkDown>(fabric, [](LinkDown& row) { row.seconds.reset(); });
  bring_forward<readings::Uptime>(fabric, [&](readings::Uptime& row) {
    row = {static_cast<std::uint32_t>(std::max(seconds_in(round.time - row.started_at()), 0.0)), round.time};
  });
  return fabric;
}

void keep_unchanged_counters(model::Fabric& baseline, const model::Fabric& fabric) {
  std::set<model::PortRef> unchanged;
  for (model::NodeId id = 0; id < baseline.nodes.size(); ++id) {
    for (const PortNumber number : baseline.nodes[id].linked_ports()) {
      const auto rows = rows_across<Counters>(baseline, fabric, baseline.key({id, number}));
      if (rows && have_same_errors(rows->before, rows->after)) unchanged.insert({id, number});
    }
  }
  keep_only(baseline, Counters::topic, unchanged);
}

}  // namespace

model::Fabric fabric_at(const Store& store, const Round& round, const model::Topics& topics) {
  return without_old_rows(with_readings(store, topology_at(store, round), round, topics));
}

std::optional<model::Fabric> baseline_for(const Store& store, const model::Fabric& fabric, bool is_live) {
  const Timestamp now = *fabric.taken_at;
  const auto last = store.round_at(now);
  auto round = store.round_at(now - baseline_age);
  if (!round) round = store.first_round();
  if (!last || round->time > now || (!is_live && round->id >= last->id)) return std::nullopt;
  std::vector<Event> missed = store.events_during({round->time, round->time});
  std::erase_if(missed, [&](const Event& event) {
    return event.kind != Event::Kind::link_down || !event.at || !event.peer || event.round > round->id ||
           event.time < now - longest_missed || (event.ended && *event.ended <= now);
  });
  model::Fabric baseline = topology_at(store, *round, missed);
  if (now - round->time < youngest_baseline) return baseline;
  baseline = with_readings(store, std::move(baseline), *round, {Counters::topic, LinkDown::topic});
  if (now - round->time > oldest_baseline) keep_unchanged_counters(baseline, fabric);
  // A port with no bit errors saved in that time was quiet up to the last round.
  const auto errors = first_bit_errors_between(store, round->id, last->id);
  const auto all = readings::new_samples<BitErrors>();
  for (std::size_t place = 0; place < errors->keys().size(); ++place)
    all->add_copy(errors->keys()[place], errors->row(place));
  const auto quiet = is_live ? latest_reading(store, all->reading()) : nullptr;
  for (std::size_t place = 0; quiet && place < quiet->keys().size(); ++place) {
    if (row_with<BitErrors>(errors.get(), quiet->keys()[place]) == nullptr)
      all->add_copy(quiet->keys()[place], quiet->row(place));
  }
  all->seal();
  baseline.topics.insert(BitErrors::topic);
  baseline.readings[BitErrors::topic] = all;
  return baseline;
}

}  // namespace ibsh::history
