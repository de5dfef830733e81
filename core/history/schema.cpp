#include "history/schema.h"

#include "base/error.h"

namespace ibsh::history {
namespace {

constexpr std::int64_t application_id = 0x69627368;  // "ibsh"
constexpr std::int64_t schema_version = 1;

// docs/history.md describes each table.
constexpr const char* tables = R"(
CREATE TABLE about (is_simulated INTEGER NOT NULL);
CREATE TABLE rounds (
  id INTEGER PRIMARY KEY, time_ms INTEGER NOT NULL, steady_ms INTEGER NOT NULL, boot TEXT NOT NULL,
  interval_ms INTEGER, origin INTEGER NOT NULL, mads INTEGER NOT NULL, problems INTEGER NOT NULL);
CREATE INDEX rounds_by_time ON rounds (time_ms);
CREATE TABLE ports (
  id INTEGER PRIMARY KEY, guid TEXT NOT NULL, port INTEGER NOT NULL, plane INTEGER NOT NULL, twin INTEGER NOT NULL);
CREATE TABLE nodes (
  guid TEXT, twin INTEGER, type INTEGER NOT NULL, ports INTEGER NOT NULL, device_id INTEGER, description TEXT,
  PRIMARY KEY (guid, twin)) WITHOUT ROWID;
CREATE TABLE cables (port INTEGER, round INTEGER, peer INTEGER NOT NULL, PRIMARY KEY (port, round)) WITHOUT ROWID;
CREATE TABLE events (
  id INTEGER PRIMARY KEY, round INTEGER NOT NULL, event TEXT NOT NULL, since_ms INTEGER, time_ms INTEGER NOT NULL,
  seen_ms INTEGER NOT NULL, ended_ms INTEGER, port INTEGER, peer INTEGER, amount REAL NOT NULL, cause TEXT NOT NULL,
  message TEXT NOT NULL, serial TEXT NOT NULL, victims TEXT NOT NULL);
CREATE INDEX events_by_time ON events (time_ms, port, peer, serial);
CREATE INDEX events_by_end ON events (ended_ms);
CREATE TABLE layouts (reading TEXT, round INTEGER, fields TEXT NOT NULL, PRIMARY KEY (reading, round)) WITHOUT ROWID;
CREATE TABLE states (
  reading TEXT, port INTEGER, round INTEGER, value TEXT NOT NULL, PRIMARY KEY (reading, port, round)) WITHOUT ROWID;
CREATE INDEX states_by_round ON states (round);
CREATE TABLE periods (
  id INTEGER PRIMARY KEY, level INTEGER NOT NULL, start_ms INTEGER NOT NULL, end_ms INTEGER NOT NULL);
CREATE TABLE samples (
  period INTEGER, block INTEGER, traffic TEXT NOT NULL, wait TEXT NOT NULL, ber TEXT NOT NULL,
  PRIMARY KEY (period, block)) WITHOUT ROWID;
CREATE TABLE latest (name TEXT PRIMARY KEY, size INTEGER NOT NULL, data BLOB NOT NULL);

CREATE VIEW named_ports AS
  SELECT id, guid, description AS name, port, plane FROM ports JOIN nodes USING (guid, twin);
CREATE VIEW event_log AS
  SELECT datetime(time_ms / 1000, 'unixepoch') AS utc, event, a.guid, a.name, nullif(a.port, 0) AS port,
         b.guid AS peer_guid, b.name AS peer_name, b.port AS peer_port, message
  FROM events LEFT JOIN named_ports a ON a.id = events.port LEFT JOIN named_ports b ON b.id = events.peer
  WHERE since_ms IS NOT NULL;
CREATE VIEW rates AS
  SELECT datetime(end_ms / 1000, 'unixepoch') AS utc, (end_ms - start_ms) / 1000.0 AS seconds, guid, name, port,
         json_extract(traffic, '$[' || (p.id % 64) || ']') AS xmit_bytes_per_second,
         json_extract(wait, '$[' || (p.id % 64) || ']') AS xmit_wait_per_second,
         json_extract(ber, '$[' || (p.id % 64) || ']') AS raw_ber
  FROM named_ports p CROSS JOIN periods JOIN samples ON period = periods.id AND block = p.id / 64;
)";

}  // namespace

bool has_schema(const Database& database) {
  if (database.number("PRAGMA application_id") != application_id) {
    if (database.number("SELECT count(*) FROM sqlite_master") == 0) return false;
    fail(ErrorKind::file, "{} is another program's database, and no history file", database.name());
  }
  const std::int64_t version = database.number("PRAGMA user_version").value_or(0);
  if (version != schema_version) {
    fail(ErrorKind::file, "{} is a history of version {}, and this ibsh reads version {}: use a newer ibsh",
         database.name(), version, schema_version);
  }
  return true;
}

void create_schema(const Database& database, bool is_simulated) {
  // A row of samples must fit in a quarter of a page, or it takes a page of its own.
  database.execute("PRAGMA page_size = 16384; PRAGMA journal_mode = WAL");
  const Transaction transaction(database);
  database.execute(
      fmt::format("{} PRAGMA application_id = {}; PRAGMA user_version = {}", tables, application_id, schema_version));
  database.change("INSERT INTO about VALUES (?)", is_simulated);
  transaction.commit();
}

}  // namespace ibsh::history
