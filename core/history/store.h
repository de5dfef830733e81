#pragma once

#include "base/value.h"
#include "history/database.h"
#include "history/state.h"

namespace ibsh::history {

using PortId = std::int64_t;

/// A history file: its ports, rounds and events. states.h and series.h have the rest.
class Store {
 public:
  /// For reading, as of one moment. Null if the file is missing or has no round yet.
  static std::shared_ptr<Store> open(const std::string& path);
  /// For recording. It makes the file if need be; without a path, the history is in memory.
  static std::shared_ptr<Store> create(const std::optional<std::string>& path, bool is_simulated);
  Store(const std::optional<std::string>& path, bool creates) : database_(path, creates) {}

  const Database& database() const { return database_; }
  const std::string& name() const { return database_.name(); }
  bool is_simulated() const { return database_.number("SELECT is_simulated FROM about") == 1; }

  /// By id, from 0.
  std::span<const PortKey> keys() const { return keys_; }
  const PortKey& key_of(PortId id) const;
  std::optional<PortId> find_id(const PortKey& key) const;
  /// Adds the port if it is new.
  PortId id_of(const PortKey& key);
  /// After a transaction was undone.
  void reload_ports();

  std::optional<Round> first_round() const { return round_where("+time_ms >= ? ORDER BY id", {}); }
  std::optional<Round> last_round() const { return round_at(Timestamp::max()); }
  /// The last one up to this time.
  std::optional<Round> round_at(Timestamp time) const;
  /// The first one from this time on, or else the last.
  std::optional<Round> round_after(Timestamp time) const;
  /// The median time between the last few rounds.
  std::optional<Duration> usual_interval() const;
  /// How many rounds in this time could not read everything.
  std::int64_t partial_rounds(Window window) const;
  void add_round(const Round& round);

  /// The events at either end of these ports or of these modules, and the gaps and steps of the recording.
  struct EventFilter {
    List port_ids;
    List serials;  ///< in either letter case
  };
  /// The latest `most` that began in this time, oldest first.
  std::vector<Event> events_in(Window window, std::size_t most, const std::optional<EventFilter>& filter = {}) const;
  /// All that may have gone on at some moment of this time, oldest first.
  std::vector<Event> events_during(Window window) const;
  std::vector<Event> open_events() const;
  std::map<std::string, std::uint64_t> event_counts() const;
  /// Adds those without an id, which they then get, and notes the end of the others.
  void save_events(std::span<Event> events, std::int64_t round);

 private:
  std::optional<Round> round_where(std::string_view condition, Timestamp time) const;
  std::optional<Event> event_in(const Statement& row) const;
  std::vector<Event> all_events_of(Statement rows) const;

  Database database_;
  std::optional<Transaction> reading_;
  std::vector<PortKey> keys_;
  std::map<PortKey, PortId> ids_;
};

}  // namespace ibsh::history
