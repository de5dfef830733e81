#include "history/series.h"

#include <charconv>
#include <cmath>

#include "history/states.h"

namespace ibsh::history {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t block_size = 64;
constexpr std::array all_measures{Measure::traffic, Measure::wait, Measure::ber};
using Block = std::array<Measures, block_size>;

/// A JSON array, as short as two digits allow: [37e9,0,null].
std::string column_text(const Block& block, Measure measure) {
  std::size_t used = block_size;
  while (used > 0 && !block[used - 1][measure]) --used;
  std::string text = "[";
  for (std::size_t i = 0; i < used; ++i) {
    if (i > 0) text += ',';
    const auto& value = block[i][measure];
    if (!value || *value <= 0) {
      text += value ? "0" : "null";
      continue;
    }
    const double exponent = std::floor(std::log10(*value)) - 1;
    fmt::format_to(std::back_inserter(text), "{}e{}", std::lround(*value / std::pow(10, exponent)),
                   std::lround(exponent));
  }
  return text + ']';
}

/// Takes the next cell from such a text.
std::string_view next_cell(std::string_view& text) {
  text.remove_prefix(std::min<std::size_t>(text.size(), 1));
  const std::string_view cell = text.substr(0, text.find(','));
  text.remove_prefix(cell.size());
  return cell;
}

std::optional<double> value_of_cell(std::string_view cell) {
  double value = 0;
  const bool is_number = std::from_chars(cell.data(), cell.data() + cell.size(), value).ec == std::errc();
  return is_number && value >= 0 && value < 1e30 ? std::optional(value) : std::nullopt;
}

void save_block(Statement& insert, std::int64_t period, std::int64_t number, const Block& block) {
  insert
      .with(period, number, column_text(block, Measure::traffic), column_text(block, Measure::wait),
            column_text(block, Measure::ber))
      .next();
}

constexpr std::string_view insert_samples = "INSERT INTO samples VALUES (?, ?, ?, ?, ?)";

struct Mean {
  double sum = 0;
  double weight = 0;

  void add(std::optional<double> value, double more_weight) {
    if (!value) return;
    sum += *value * more_weight;
    weight += more_weight;
  }
  std::optional<double> value() const { return weight > 0 ? std::optional(sum / weight) : std::nullopt; }
};

struct Period {
  std::int64_t id = 0;
  Window time;
};

std::vector<Period> periods_of(Statement rows) {
  std::vector<Period> periods;
  while (rows.next()) periods.push_back({rows.integer(0), {rows.time(1), rows.time(2)}});
  return periods;
}

std::vector<Period> periods_in(const Store& store, Window window) {
  return periods_of(store.database().query(
      "SELECT id, start_ms, end_ms FROM periods WHERE end_ms > ? AND start_ms < ? ORDER BY end_ms", window.since,
      window.until));
}

/// The periods are in the order of their ids, and the last one's stands for them all.
void merge_periods(const Store& store, std::span<const Period> periods, int level) {
  const Database& database = store.database();
  std::map<std::int64_t, std::array<std::array<Mean, all_measures.size()>, block_size>> means;
  Window whole = periods.front().time;
  for (const Period& period : periods) {
    whole = {std::min(whole.since, period.time.since), std::max(whole.until, period.time.until)};
    const double seconds = seconds_in(period.time.until - period.time.since);
    for (Statement row = database.query("SELECT traffic, wait, ber, block FROM samples WHERE period = ?", period.id);
         row.next();) {
      for (std::size_t column = 0; column < all_measures.size(); ++column) {
        std::string_view text = row.text(static_cast<int>(column));
        for (auto& port : means[row.integer(3)]) port[column].add(value_of_cell(next_cell(text)), seconds);
      }
    }
    database.change("DELETE FROM samples WHERE period = ?", period.id);
    database.change("DELETE FROM periods WHERE id = ?", period.id);
  }
  database.change("INSERT INTO periods VALUES (?, ?, ?, ?)", periods.back().id, level, whole.since, whole.until);
  Statement insert(database, insert_samples);
  for (const auto& [number, ports] : means) {
    Block block;
    for (std::size_t i = 0; i < block_size; ++i)
      std::ranges::transform(ports[i], block[i].values.begin(), &Mean::value);
    save_block(insert, periods.back().id, number, block);
  }
}

double median_of(std::span<const float> values) {
  std::vector<float> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  return sorted[sorted.size() / 2];
}

}  // namespace

void save_samples(Store& store, std::int64_t round, Window period, const PortMeasures& measured) {
  std::map<std::size_t, Block> blocks;
  for (const auto& [key, measures] : measured) {
    const auto id = static_cast<std::size_t>(store.id_of(key));
    blocks[id / block_size][id % block_size] = measures;
  }
  store.database().change("INSERT INTO periods VALUES (?, 0, ?, ?)", round, period.since, period.until);
  Statement insert(store.database(), insert_samples);
  for (const auto& [number, block] : blocks) save_block(insert, round, static_cast<std::int64_t>(number), block);
}

void thin_samples(const Store& store, Timestamp now) {
  struct Level {
    int number;
    Duration kept;
    Duration merged_into;
  };
  constexpr int merges_at_once = 2;
  for (const Level level : {Level{0, 24h, 1h}, Level{1, 30 * 24h, 24h}}) {
    for (int done = 0; done < merges_at_once; ++done) {
      const auto oldest = store.database().number("SELECT min(end_ms) FROM periods WHERE level = ?", level.number);
      if (!oldest) break;
      const Timestamp end(((Duration(*oldest) / level.merged_into) + 1) * level.merged_into);
      if (end > now - level.kept) break;
      const auto periods = periods_of(store.database().query(
          "SELECT id, start_ms, end_ms FROM periods WHERE level = ? AND end_ms < ? ORDER BY id", level.number, end));
      if (periods.empty()) break;
      merge_periods(store, periods, level.number + 1);
      thin_states(store, periods.front().id, periods.back().id);
    }
  }
}

std::vector<Point> series_of(const Store& store, const PortKey& key, Window window) {
  std::vector<Point> series;
  const auto id = store.find_id(key);
  if (!id) return series;
  const auto place = static_cast<std::size_t>(*id);
  Statement row(store.database(), "SELECT traffic, wait, ber FROM samples WHERE period = ? AND block = ?");
  for (const Period& period : periods_in(store, window)) {
    Point& point = series.emplace_back(Point{period.time});
    if (!row.with(period.id, place / block_size).next()) continue;
    for (const Measure measure : all_measures) {
      std::string_view text = row.text(static_cast<int>(measure));
      for (std::size_t i = 0; i < place % block_size; ++i) next_cell(text);
      point.measures[measure] = value_of_cell(next_cell(text));
    }
  }
  return series;
}

std::vector<std::optional<double>> slices_of(std::span<const Point> series, Measure measure, Window window,
                                             std::size_t count) {
  const double width = seconds_in(window.until - window.since) / static_cast<double>(count);
  std::vector<std::optional<double>> slices;
  for (std::size_t slice = 0; slice < count; ++slice) {
    const double start = width * static_cast<double>(slice);
    Mean mean;
    for (const Point& point : series) {
      const double overlap = std::min(start + width, seconds_in(point.period.until - window.since)) -
                             std::max(start, seconds_in(point.period.since - window.since));
      if (overlap > 0) mean.add(point.measures[measure], overlap);
    }
    slices.push_back(mean.value());
  }
  return slices;
}

std::vector<Trend> worsening_ports(const Store& store, Window window) {
  constexpr int most_periods = 18;
  constexpr double least_factor = 5;
  // Below this, a single error makes a rate.
  constexpr double least_rate = 1e-13;
  const std::vector<Period> periods = periods_in(store, window);
  if (periods.empty()) return {};
  const Duration step = (periods.back().time.until - periods.front().time.until) / most_periods;
  std::vector<std::vector<float>> rates(store.keys().size() + block_size);
  Timestamp due = periods.front().time.until;
  for (const Period& period : periods) {
    if (period.time.until < due && &period != &periods.back()) continue;
    due = period.time.until + step;
    for (Statement row = store.database().query("SELECT block, ber FROM samples WHERE period = ?", period.id);
         row.next();) {
      if (static_cast<std::size_t>(row.integer(0)) > store.keys().size() / block_size) continue;
      std::string_view text = row.text(1);
      for (auto& port : std::span(rates).subspan(static_cast<std::size_t>(row.integer(0)) * block_size, block_size)) {
        if (const auto rate = value_of_cell(next_cell(text))) port.push_back(static_cast<float>(*rate));
      }
    }
  }
  std::vector<Trend> trends;
  for (std::size_t id = 0; id < store.keys().size(); ++id) {
    const std::span<const float> all = rates[id];
    if (all.size() < 3) continue;
    const Trend trend{store.keys()[id], median_of(all.first(all.size() / 3)), median_of(all.last(all.size() / 3))};
    if (trend.late >= least_factor * std::max(trend.early, least_rate)) trends.push_back(trend);
  }
  std::ranges::stable_sort(trends, std::greater(), &Trend::late);
  return trends;
}

}  // namespace ibsh::history
