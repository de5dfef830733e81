#pragma once

#include "collect/collector.h"
#include "history/event.h"
#include "model/samples.h"

namespace ibsh::history {

struct Round {
  std::int64_t id = 0;  ///< it rises even if the clock steps back
  Timestamp time;       ///< at its end
  Duration steady{};    ///< by a clock that is never set, and starts anew with each `boot` of this host
  std::string boot;
  std::optional<Duration> interval;  ///< until the next, if `watch` took it
  PortKey origin;
  std::uint64_t mads = 0;
  std::size_t problems = 0;
};

/// How far something that takes turns has come.
struct Turn {
  std::size_t next = 0;
  double cost = 1;  ///< in MADs, for each subject
  unsigned rounds_waited = 0;
};

/// The serial number of the module that was last seen in each port, even if it has been taken out.
using Serials = std::map<PortKey, std::string>;

/// What one round hands to the next.
struct State {
  std::optional<Round> round;
  /// Its readings have the last row of every subject, even of one that has gone.
  model::Fabric fabric;
  /// The last whole counters of those ports whose traffic takes a MAD of its own, and so takes turns.
  std::shared_ptr<const model::Samples> traffic;
  Cables cables;
  Serials serials;
  std::vector<Event> open;  ///< those that still last
  collect::Memories memories;
  std::map<std::string, Turn> turns;
};

template <class Row>
const Row* row_with(const model::Samples* samples, const PortKey& key) {
  if (samples == nullptr) return nullptr;
  const auto [first, last] = samples->places_of(key);
  return first == last ? nullptr : static_cast<const Row*>(samples->row(first));
}

template <class Row>
const Row* row_with(const model::Fabric& fabric, const PortKey& key) {
  return row_with<Row>(samples_of(fabric, Row::topic), key);
}

/// A subject's last two rows.
template <class Row>
struct RowPair {
  const Row& before;
  const Row& after;
};

/// None unless the later fabric has read it anew.
template <class Row>
std::optional<RowPair<Row>> rows_across(const model::Fabric& before, const model::Fabric& after, const PortKey& key) {
  const Row* was = row_with<Row>(before, key);
  const Row* is = row_with<Row>(after, key);
  if (was == nullptr || is == nullptr || was->read_at == is->read_at) return std::nullopt;
  return RowPair<Row>{*was, *is};
}

}  // namespace ibsh::history
