#include "history/states.h"

#include <cmath>

#include "base/render.h"
#include "history/json_rows.h"
#include "history/retraining.h"
#include "readings/bit_errors.h"
#include "readings/catalog.h"

namespace ibsh::history {
namespace {

using model::Samples;
using readings::BitErrors;
using readings::Counters;
using readings::Uptime;

constexpr std::string_view last_state =
    "SELECT port, round, value FROM states WHERE reading = ? AND port = ? AND round <= ? ORDER BY round DESC LIMIT 1";

bool have_like_rates(const BitErrors& was, const BitErrors& is) {
  const auto magnitude = [](const BitErrors& row) {
    const auto errors = static_cast<double>(row.raw_errors.value_or(0));
    // A few errors are no rate yet.
    return errors < 100 ? 0 : std::floor(std::log2(errors / static_cast<double>(row.received_bits + 1)));
  };
  return was.effective_errors == is.effective_errors && was.symbol_errors == is.symbol_errors &&
         was.seconds <= is.seconds && magnitude(was) == magnitude(is);
}

bool is_same_value(const Value& a, const Value& b) {
  if (a.is_unknown() || b.is_unknown()) return a.is_unknown() == b.is_unknown();
  if (a.as<std::string>() != nullptr && b.as<std::string>() != nullptr)
    return *a.as<std::string>() == *b.as<std::string>();
  if (const auto count = number_in<std::uint64_t>(a)) return count == number_in<std::uint64_t>(b);
  return render_json_line(a) == render_json_line(b);
}

/// Traffic and gauges change all the time, and do not count.
bool is_alike(const model::Reading& reading, const void* was, const void* is) {
  using Role = model::Field::Role;
  if (reading.topic == Counters::topic)
    return have_same_errors(*static_cast<const Counters*>(was), *static_cast<const Counters*>(is));
  if (reading.topic == BitErrors::topic)
    return have_like_rates(*static_cast<const BitErrors*>(was), *static_cast<const BitErrors*>(is));
  if (reading.topic == Uptime::topic)
    return !restarted_between(*static_cast<const Uptime*>(was), *static_cast<const Uptime*>(is), true);
  return std::ranges::all_of(reading.fields, [&](const model::Field& field) {
    return field.role == Role::gauge || field.role == Role::detail || field.role == Role::time ||
           is_same_value(field.get(was), field.get(is));
  });
}

/// The place after the last row with the key at `first`.
std::size_t end_of_key(const Samples& samples, std::size_t first) {
  std::size_t last = first;
  while (last < samples.keys().size() && samples.keys()[last] == samples.keys()[first]) ++last;
  return last;
}

void save_reading(Store& store, std::int64_t round, const Samples* was, const Samples& is,
                  const std::set<PortKey>& eventful) {
  const model::Reading& reading = is.reading();
  const bool has_new_layout = save_layout(store, reading.topic.name(), round, layout_of(reading));
  StateWriter writer(store, round);
  StateWriter writer_of_last_round(store, round - 1);
  for (std::size_t first = 0, last = 0; first < is.keys().size(); first = last) {
    last = end_of_key(is, first);
    const PortKey& key = is.keys()[first];
    const auto [old_first, old_last] = was != nullptr ? was->places_of(key) : std::pair<std::size_t, std::size_t>();
    bool is_same = old_last - old_first == last - first && !eventful.contains(key);
    for (std::size_t i = 0; is_same && i < last - first; ++i)
      is_same = is_alike(reading, was->row(old_first + i), is.row(first + i));
    if (is_same) continue;
    writer.add(reading.topic.name(), key, render_json_line(rows_between(is, first, last)));
    // The last quiet row is what a rate starts from.
    if (reading.topic == BitErrors::topic && old_first != old_last && !has_new_layout)
      writer_of_last_round.add(reading.topic.name(), key, render_json_line(rows_between(*was, old_first, old_last)));
  }
}

/// Reads rows by the layout of the round that saved them.
class Layouts {
 public:
  Layouts(const Store& store, const model::Reading& reading) {
    for (Statement row =
             store.database().query("SELECT round, fields FROM layouts WHERE reading = ?", reading.topic.name());
         row.next();)
      readers_.try_emplace(row.integer(0), store.database(), reading, list_in(store.database(), row.text(1)));
  }
  bool empty() const { return readers_.empty(); }
  const RowReader& at(std::int64_t round) const {
    const auto later = readers_.upper_bound(round);
    return (later == readers_.begin() ? later : std::prev(later))->second;
  }

 private:
  std::map<std::int64_t, RowReader> readers_;
};

}  // namespace

bool have_same_errors(const Counters& was, const Counters& is) {
  for (std::size_t i = 0; i < wire::counter_count; ++i) {
    if (wire::counters()[i].kind == wire::Counter::Kind::error && was.values[i] != is.values[i]) return false;
  }
  return true;
}

StateWriter::StateWriter(Store& store, std::int64_t round)
    : store_(store), round_(round), insert_(store.database(), "INSERT OR IGNORE INTO states VALUES (?, ?, ?, ?)") {}

void StateWriter::add(std::string_view reading, const PortKey& key, std::string_view rows) {
  insert_.with(reading, store_.id_of(key), round_, rows).next();
}

bool save_layout(const Store& store, std::string_view reading, std::int64_t round, const List& layout) {
  const std::string fields = render_json_line(layout);
  if (store.database().number("SELECT fields = ? FROM layouts WHERE reading = ? ORDER BY round DESC", fields,
                              reading) == 1)
    return false;
  store.database().change("INSERT INTO layouts VALUES (?, ?, ?)", reading, round, fields);
  return true;
}

void visit_states(const Store& store, std::string_view reading, std::int64_t round, const StateVisitor& visit) {
  // Most subjects have a row or two, which are cheaper to step over. One that flaps for a month has thousands.
  constexpr unsigned most_steps = 8;
  Statement scan(store.database(),
                 "SELECT port, round, value FROM states WHERE reading = ? AND port >= ? ORDER BY port, round");
  Statement seek(store.database(), last_state);
  std::string value;
  for (bool has_row = scan.with(reading, 0).next(); has_row;) {
    const PortId port = scan.integer(0);
    const PortKey& key = store.key_of(port);
    std::optional<std::int64_t> saved_in;
    for (unsigned steps = 0; has_row && scan.integer(0) == port; ++steps) {
      const bool is_long = steps == most_steps;
      const Statement& row = is_long ? seek : scan;
      if (is_long ? seek.with(reading, port, round).next() : scan.integer(1) <= round) {
        saved_in = row.integer(1);
        value = row.text(2);
      }
      has_row = is_long ? scan.with(reading, port + 1).next() : scan.next();
      if (is_long) break;
    }
    if (saved_in) visit(key, *saved_in, list_in(store.database(), value));
  }
}

List state_of(const Store& store, std::string_view reading, const PortKey& key, std::int64_t round) {
  Statement row = store.database().query(last_state, reading, store.find_id(key), round);
  return row.next() ? list_in(store.database(), row.text(2)) : List();
}

std::set<PortKey> subjects_of(const Store& store, const model::Topic& topic) {
  std::set<PortKey> keys;
  for (Statement row = store.database().query("SELECT DISTINCT port FROM states WHERE reading = ?", topic.name());
       row.next();)
    keys.insert(store.key_of(row.integer(0)));
  return keys;
}

void save_readings(Store& store, std::int64_t round, const State& before, const State& after) {
  std::map<model::Topic, std::set<PortKey>> eventful;
  for (const Event& event : after.open) {
    if (event.kind == Event::Kind::ber && event.id == 0) eventful[BitErrors::topic].insert(*event.at);
  }
  for (const auto& [topic, samples] : after.fabric.readings) {
    const Samples* was = samples_of(before.fabric, topic);
    if (was != samples.get()) save_reading(store, round, was, *samples, eventful[topic]);
  }
}

std::shared_ptr<Samples> reading_at(const Store& store, const model::Reading& reading, std::int64_t round) {
  const Layouts layouts(store, reading);
  if (layouts.empty()) return nullptr;
  auto samples = reading.make_samples(reading);
  visit_states(store, reading.topic.name(), round, [&](const PortKey& key, std::int64_t saved_in, const List& rows) {
    layouts.at(saved_in).add(*samples, key, rows);
  });
  samples->seal();
  return samples;
}

std::shared_ptr<Samples> first_bit_errors_between(const Store& store, std::int64_t first, std::int64_t last) {
  const auto samples = readings::new_samples<BitErrors>();
  const Layouts layouts(store, samples->reading());
  for (Statement row = store.database().query(
           "SELECT port, min(round), value FROM states INDEXED BY states_by_round WHERE reading = ? AND round >= ? AND "
           "round <= ? GROUP BY port HAVING count(*) > 1",
           BitErrors::topic.name(), first, last);
       !layouts.empty() && row.next();)
    layouts.at(row.integer(1)).add(*samples, store.key_of(row.integer(0)), list_in(store.database(), row.text(2)));
  samples->seal();
  return samples;
}

void thin_states(const Store& store, std::int64_t first_round, std::int64_t last_round) {
  store.database().change(
      "DELETE FROM states INDEXED BY states_by_round WHERE round >= ?1 AND round < ?2 AND round > 1 AND reading IN "
      "(?3, ?4) AND EXISTS (SELECT 1 FROM states later WHERE later.reading = states.reading AND later.port = "
      "states.port AND later.round > states.round AND later.round <= ?2)",
      first_round, last_round, Counters::topic.name(), BitErrors::topic.name());
}

}  // namespace ibsh::history
