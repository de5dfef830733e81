#pragma once

// What a reading declares of its values. Snapshots, tables, metrics, the report, `diff` and help all go by it.

#include <functional>

#include "base/value.h"
#include "model/count.h"
#include "model/samples.h"

namespace ibsh::model {

/// One value of a row.
struct Field {
  enum class Role : std::uint8_t {
    index,     ///< tells a node's parts apart; a label in metrics
    identity,  ///< changes only with the device or its firmware; a label of the `_info` metric
    state,     ///< one of a few words
    gauge,     ///< a number, or a list with one for each lane
    counter,   ///< only ever rises, until it sticks or is reset
    detail,    ///< in no metric
    time,      ///< when the row was read; saved, but not shown
  };

  std::string_view name;
  Role role = Role::detail;
  std::string_view unit;  ///< as Prometheus spells it: "celsius"
  std::string help;
  /// A counter gives its count, or the text ">=N" if it is saturated.
  std::function<Value(const void* row)> get;
  /// Takes what `get` gave, and fails for anything else. None if the value follows from the other fields.
  std::function<void(void* row, const Value&)> set;
};

/// The value of a field whose role is `counter`, and the reverse.
std::optional<CounterValue> to_count(const Value& value);
Value from_count(std::optional<CounterValue> count);

struct Reading {
  enum class Subject : std::uint8_t {
    node,
    part,         ///< a node has a row for each, and a field whose role is `index`
    linked_port,  ///< each port with a link
    down_port,    ///< each port of a switch that is known to have none
    port,         ///< each port with a link, and the other ports of a switch
  };
  enum class Devices : std::uint8_t { all, switches };
  /// How often it is worth reading.
  enum class Pace : std::uint8_t { each_round, now_and_then, after_change };

  /// What `diff` says when a subject's row has become another thing.
  struct Change {
    std::string_view name;  ///< "firmware_changed"
    std::string_view noun;  ///< for what could not be compared: "firmware version"
    /// The old and the new, in words; none if they are the same.
    std::function<std::optional<std::pair<std::string, std::string>>(const void* before, const void* after)> describe;
  };

  Topic topic;
  std::string_view help;
  Subject subject = Subject::node;
  Devices devices = Devices::all;
  Pace pace = Pace::now_and_then;
  std::vector<Field> fields;
  std::optional<Change> change;
  std::string_view metric_prefix;  ///< if it is not ibsh_TOPIC
  std::shared_ptr<Samples> (*make_samples)(const Reading&) = nullptr;

  bool is_of_ports() const { return subject != Subject::node && subject != Subject::part; }
  bool applies_to(const Node& node) const { return devices == Devices::all || node.is_switch(); }
  /// The ports of this node under which it may have rows: just 0, unless it is of ports.
  std::vector<PortNumber> subjects_in(const Node& node) const;
  const Field* find_field(std::string_view name) const;
};

/// The readings that this release knows.
using Catalog = std::span<const Reading* const>;
const Reading* find_reading(Catalog catalog, std::string_view name);

/// `guid`, `name`, for a port `port`, and then every field; for a reading with counters also `saturated`, the names of
/// those that have stuck. A null `row` leaves the fields unknown.
Record to_record(const Fabric& fabric, const Reading& reading, PortRef at, const void* row);

}  // namespace ibsh::model
