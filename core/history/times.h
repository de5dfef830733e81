#pragma once

#include <optional>
#include <string>

#include "model/topic.h"

namespace ibsh::history {

using model::Timestamp;
using Duration = std::chrono::milliseconds;

struct Window {
  Timestamp since;
  Timestamp until;
};

inline double seconds_in(Duration time) { return std::chrono::duration<double>(time).count(); }

/// Reads a time as people type it: `15m` or `2 hours ago`, `03:12` for the last time that it was so, `yesterday`,
/// `yesterday 22:00`, ISO 8601, or seconds since 1970. Without a zone it is local.
Timestamp parse_time(std::string_view text, Timestamp now);
std::optional<Timestamp> try_parse_time(std::string_view text, Timestamp now);

/// Local time, with its offset: "2026-03-01T03:12:05+01:00".
std::string iso_time(Timestamp time);
/// "03:12:05", and the date too unless that is the date of `now`.
std::string short_time(Timestamp time, Timestamp now);
/// "45 s", "12 min", "5 h", "3 days"
std::string duration_text(Duration time);

}  // namespace ibsh::history
