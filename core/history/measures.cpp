#include "history/measures.h"

#include "readings/bit_errors.h"

namespace ibsh::history {
namespace {

using readings::Counters;

struct CountRate {
  double a_second = 0;
  bool is_exact = false;
};

std::optional<CountRate> rate_between(const Counters& before, const Counters& after, std::size_t counter) {
  const readings::CounterGrowth growth = growth_between(before, after);
  const auto count = growth.values[counter];
  if (!count || growth.was_reset || growth.seconds <= 0 || before.values[counter]->saturated) return std::nullopt;
  return CountRate{static_cast<double>(count->count) / growth.seconds, !count->saturated};
}

std::size_t wait_counter() {
  static const std::size_t index = wire::counter_index("xmit_wait");
  return index;
}

std::optional<double> traffic_at(const State& before, const RowPair<Counters>& rows, const PortKey& key,
                                 const wire::Rate& link_rate) {
  static const std::size_t bytes = wire::counter_index("xmit_bytes");
  const Counters* earlier = rows.before.values[bytes] ? &rows.before : row_with<Counters>(before.traffic.get(), key);
  const auto rate = earlier != nullptr ? rate_between(*earlier, rows.after, bytes) : std::nullopt;
  // More than the link can carry, with room for a short period's jitter, is a counter that was set or garbled.
  const double most = 2 * wire::data_gbps(link_rate).value_or(1e4) * 1e9 / 8;
  return rate && rate->is_exact && rate->a_second <= most ? std::optional(rate->a_second) : std::nullopt;
}

}  // namespace

std::optional<double> least_wait(const RowPair<Counters>& rows) {
  const auto rate = rate_between(rows.before, rows.after, wait_counter());
  return rate ? std::optional(rate->a_second) : std::nullopt;
}

PortMeasures measures_between(const State& before, const State& after) {
  const model::Fabric& fabric = after.fabric;
  PortMeasures all;
  for (model::NodeId id = 0; id < fabric.nodes.size(); ++id) {
    for (const PortNumber number : fabric.nodes[id].linked_ports()) {
      const PortKey key = fabric.key({id, number});
      Measures& measures = all.emplace_back(key, Measures{}).second;
      if (const auto rows = rows_across<Counters>(before.fabric, fabric, key)) {
        measures[Measure::traffic] = traffic_at(before, *rows, key, fabric.port({id, number}).rate);
        const auto wait = rate_between(rows->before, rows->after, wait_counter());
        if (wait && wait->is_exact) measures[Measure::wait] = wait->a_second;
      }
      if (const auto rows = rows_across<readings::BitErrors>(before.fabric, fabric, key)) {
        const readings::BitErrors growth = growth_between(rows->before, rows->after);
        if (growth.raw_errors && growth.received_bits > 0)
          measures[Measure::ber] = static_cast<double>(*growth.raw_errors) / static_cast<double>(growth.received_bits);
      }
    }
  }
  return all;
}

}  // namespace ibsh::history
