#pragma once

// Each port's traffic, waiting and raw bit error rate over time, to two digits.

#include "history/store.h"

namespace ibsh::history {

enum class Measure : std::uint8_t { traffic, wait, ber };

/// Bytes sent a second, ticks of waiting a second, and the raw bit error rate received.
struct Measures {
  std::array<std::optional<double>, 3> values;

  std::optional<double>& operator[](Measure measure) { return values[static_cast<std::size_t>(measure)]; }
  const std::optional<double>& operator[](Measure measure) const { return values[static_cast<std::size_t>(measure)]; }
};

using PortMeasures = std::vector<std::pair<PortKey, Measures>>;

void save_samples(Store& store, std::int64_t round, Window period, const PortMeasures& measured);

/// Merges rounds that are a day old into hours, and hours that are 30 days old into days; a few at each call.
void thin_samples(const Store& store, Timestamp now);

struct Point {
  Window period;
  Measures measures;
};

/// A point for each period that was recorded, oldest first.
std::vector<Point> series_of(const Store& store, const PortKey& key, Window window);

/// The mean of each of `count` equal slices of the window; none where nothing was measured.
std::vector<std::optional<double>> slices_of(std::span<const Point> series, Measure measure, Window window,
                                             std::size_t count);

struct Trend {
  PortKey at;
  double early = 0;
  double late = 0;
};

/// The ports whose raw bit error rate is at least five times as high in the last third of this time as in the first.
/// The highest comes first.
std::vector<Trend> worsening_ports(const Store& store, Window window);

}  // namespace ibsh::history
