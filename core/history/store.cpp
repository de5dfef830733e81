#include "history/store.h"

#include <filesystem>

#include "base/render.h"
#include "base/text.h"
#include "history/json_rows.h"
#include "history/schema.h"

namespace ibsh::history {
namespace {

std::string events_where(std::string_view condition) {
  return fmt::format(
      "SELECT port, peer, serial, event, message, amount, cause, since_ms, time_ms, seen_ms, ended_ms, victims, id, "
      "round FROM events WHERE {}",
      condition);
}

}  // namespace

std::shared_ptr<Store> Store::open(const std::string& path) {
  if (std::error_code error; !std::filesystem::exists(path, error) && !error) return nullptr;
  auto store = std::make_shared<Store>(path, false);
  store->database_.execute("PRAGMA query_only = ON");
  store->reading_.emplace(store->database_);
  if (!has_schema(store->database_)) return nullptr;
  store->reload_ports();
  return store->last_round() ? store : nullptr;
}

std::shared_ptr<Store> Store::create(const std::optional<std::string>& path, bool is_simulated) {
  auto store = std::make_shared<Store>(path, true);
  if (!has_schema(store->database_)) create_schema(store->database_, is_simulated);
  // The log is synced before it is merged into the file, so even a power cut damages nothing.
  store->database_.execute("PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 67108864");
  store->reload_ports();
  return store;
}

void Store::reload_ports() {
  keys_.clear();
  ids_.clear();
  for (Statement row = database_.query("SELECT id, guid, twin, port, plane FROM ports ORDER BY id"); row.next();) {
    const auto guid = try_parse_guid(row.text(1));
    if (!guid || row.integer(0) != std::ssize(keys_)) database_.fail_damaged("its list of ports is not whole");
    keys_.push_back({*guid, static_cast<std::uint16_t>(row.integer(2)), static_cast<PortNumber>(row.integer(3)),
                     static_cast<std::uint8_t>(row.integer(4))});
    ids_.emplace(keys_.back(), row.integer(0));
  }
}

const PortKey& Store::key_of(PortId id) const {
  if (id < 0 || id >= std::ssize(keys_)) database_.fail_damaged("it refers to a port that it lacks");
  return keys_[static_cast<std::size_t>(id)];
}

std::optional<PortId> Store::find_id(const PortKey& key) const {
  const auto found = ids_.find(key);
  return found == ids_.end() ? std::nullopt : std::optional(found->second);
}

PortId Store::id_of(const PortKey& key) {
  const auto [entry, is_new] = ids_.try_emplace(key, std::ssize(keys_));
  if (is_new) {
    keys_.push_back(key);
    database_.change("INSERT INTO ports VALUES (?, ?, ?, ?, ?)", entry->second, to_string(key.node), key.port,
                     key.plane, key.twin);
  }
  return entry->second;
}

std::optional<Round> Store::round_where(std::string_view condition, Timestamp time) const {
  Statement row = database_.query(
      fmt::format(
          "SELECT id, time_ms, steady_ms, boot, interval_ms, origin, mads, problems FROM rounds WHERE {} LIMIT 1",
          condition),
      time);
  if (!row.next()) return std::nullopt;
  return Round{row.integer(0),
               row.time(1),
               row.time(2).time_since_epoch(),
               std::string(row.text(3)),
               row.is_null(4) ? std::nullopt : std::optional(row.time(4).time_since_epoch()),
               key_of(row.integer(5)),
               static_cast<std::uint64_t>(row.integer(6)),
               static_cast<std::size_t>(row.integer(7))};
}

std::optional<Round> Store::round_at(Timestamp time) const {
  return round_where("+time_ms <= ? ORDER BY id DESC", time);
}

std::optional<Round> Store::round_after(Timestamp time) const {
  const auto round = round_where("time_ms >= ? ORDER BY time_ms", time);
  return round ? round : last_round();
}

std::optional<Duration> Store::usual_interval() const {
  std::vector<Duration> intervals;
  std::optional<Timestamp> later;
  for (Statement row = database_.query("SELECT time_ms FROM rounds ORDER BY id DESC LIMIT 6"); row.next();) {
    if (later > row.time(0)) intervals.push_back(*later - row.time(0));
    later = row.time(0);
  }
  std::ranges::sort(intervals);
  return intervals.empty() ? std::nullopt : std::optional(intervals[intervals.size() / 2]);
}

std::int64_t Store::partial_rounds(Window window) const {
  return *database_.number("SELECT count(*) FROM rounds WHERE time_ms BETWEEN ? AND ? AND problems > 0", window.since,
                           window.until);
}

void Store::add_round(const Round& round) {
  database_.change("INSERT INTO rounds VALUES (?, ?, ?, ?, ?, ?, ?, ?)", round.id, round.time, round.steady.count(),
                   round.boot, round.interval ? std::optional(round.interval->count()) : std::nullopt,
                   id_of(round.origin), round.mads, round.problems);
}

std::optional<Event> Store::event_in(const Statement& row) const {
  // A later release may have further kinds.
  const auto kind = event_kind_named(row.text(3));
  if (!kind) return std::nullopt;
  const auto key_in = [&](int column) {
    return row.is_null(column) ? std::nullopt : std::optional(key_of(row.integer(column)));
  };
  Event event{*kind,
              key_in(0),
              key_in(1),
              printable(row.text(4)),
              row.real(5),
              printable(row.text(6)),
              row.maybe_time(7),
              row.time(8),
              row.time(9),
              row.maybe_time(10),
              printable(row.text(2))};
  if (row.text(11) != "[]") {
    for (const Value& id : list_in(database_, row.text(11)))
      event.victims.push_back(key_of(number_in<PortId>(id).value_or(-1)));
  }
  event.id = row.integer(12);
  event.round = row.integer(13);
  return event;
}

std::vector<Event> Store::all_events_of(Statement rows) const {
  std::vector<Event> events;
  while (rows.next()) {
    if (auto event = event_in(rows)) events.push_back(std::move(*event));
  }
  std::ranges::sort(events, {}, &Event::id);
  return events;
}

std::vector<Event> Store::events_in(Window window, std::size_t most, const std::optional<EventFilter>& filter) const {
  // The index has the filter's columns, so the rows that it turns down are never read.
  Statement row = database_.query(
      events_where("time_ms BETWEEN ?1 AND ?2 AND (?3 OR port IS NULL OR port IN (SELECT value FROM json_each(?4)) OR "
                   "peer IN (SELECT value FROM json_each(?4)) OR serial COLLATE NOCASE IN (SELECT value FROM "
                   "json_each(?5))) AND since_ms IS NOT NULL ORDER BY time_ms DESC, id DESC"),
      window.since, window.until, !filter, render_json_line(filter ? filter->port_ids : List()),
      render_json_line(filter ? filter->serials : List()));
  std::vector<Event> events;
  while (events.size() < most && row.next()) {
    if (filter && row.is_null(0) && row.text(3) != "gap" && row.text(3) != "clock_step") continue;
    if (auto event = event_in(row)) events.push_back(std::move(*event));
  }
  std::ranges::reverse(events);
  return events;
}

std::vector<Event> Store::events_during(Window window) const {
  return all_events_of(database_.query(events_where("ended_ms >= ?1 AND coalesce(since_ms, 0) <= ?2 UNION ALL ") +
                                           events_where("ended_ms IS NULL AND coalesce(since_ms, 0) <= ?2"),
                                       window.since, window.until));
}

std::vector<Event> Store::open_events() const {
  return all_events_of(database_.query(events_where("ended_ms IS NULL")));
}

std::map<std::string, std::uint64_t> Store::event_counts() const {
  std::map<std::string, std::uint64_t> counts;
  for (const std::string_view name : event_names()) counts.emplace(name, 0);
  for (Statement row = database_.query("SELECT event, count(*) FROM events WHERE since_ms IS NOT NULL GROUP BY 1");
       row.next();)
    counts[printable(row.text(0))] = static_cast<std::uint64_t>(row.integer(1));
  return counts;
}

void Store::save_events(std::span<Event> events, std::int64_t round) {
  Statement insert(database_, "INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  Statement update(database_, "UPDATE events SET ended_ms = ? WHERE id = ?");
  const auto id_if = [this](const std::optional<PortKey>& key) {
    return key ? std::optional(id_of(*key)) : std::nullopt;
  };
  for (Event& event : events) {
    if (event.id != 0) {
      if (event.ended) update.with(event.ended, event.id).next();
      continue;
    }
    List victims;
    for (const PortKey& key : event.victims) victims.emplace_back(static_cast<std::uint64_t>(id_of(key)));
    insert
        .with(round, to_string(event.kind), event.since, event.time, event.seen, event.ended, id_if(event.at),
              id_if(event.peer), event.amount, event.cause, event.message, event.serial, render_json_line(victims))
        .next();
    event.id = database_.last_row_id();
    event.round = round;
  }
}

}  // namespace ibsh::history
