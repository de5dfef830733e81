#include "history/times.h"

#include <fmt/chrono.h>

#include <charconv>
#include <ctime>

#include "base/error.h"
#include "base/text.h"

namespace ibsh::history {
namespace {

using namespace std::chrono_literals;

/// What is left of a text in small letters.
struct TimeScanner {
  std::string_view rest;

  bool take(std::string_view word) {
    if (!rest.starts_with(word)) return false;
    rest.remove_prefix(word.size());
    return true;
  }
  std::string_view take_all_of(std::string_view characters) {
    const std::string_view taken = rest.substr(0, rest.find_first_not_of(characters));
    rest.remove_prefix(taken.size());
    return taken;
  }
  void skip_spaces() { take_all_of(" "); }
  std::optional<int> take_number(std::size_t least_digits, std::size_t most_digits, int most) {
    const std::size_t digits = std::min({rest.find_first_not_of("0123456789"), rest.size(), most_digits});
    int number = 0;
    const std::string_view text = rest.substr(0, digits);
    std::from_chars(text.data(), text.data() + text.size(), number);
    if (digits < least_digits || number > most) return std::nullopt;
    rest.remove_prefix(digits);
    return number;
  }
  std::optional<double> take_real() {
    const std::string_view digits = take_all_of("0123456789.");
    double number = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    return error == std::errc() && end == digits.data() + digits.size() ? std::optional(number) : std::nullopt;
  }
};

std::tm local_fields(Timestamp time) {
  const std::time_t seconds = std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count();
  std::tm fields{};
  localtime_r(&seconds, &fields);
  return fields;
}

Duration from_seconds(double seconds) { return std::chrono::round<Duration>(std::chrono::duration<double>(seconds)); }

std::optional<double> seconds_in_unit(std::string_view unit) {
  static const std::map<std::string_view, double> units{
      {"s", 1},     {"sec", 1},     {"second", 1}, {"m", 60},      {"min", 60},   {"minute", 60},  {"h", 3600},
      {"hr", 3600}, {"hour", 3600}, {"d", 86400},  {"day", 86400}, {"w", 604800}, {"week", 604800}};
  if (unit.size() > 2 && unit.ends_with('s')) unit.remove_suffix(1);
  const auto found = units.find(unit);
  return found == units.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Timestamp> time_ago(TimeScanner in, Timestamp now) {
  in.take("now");
  in.skip_spaces();
  in.take("-");
  double seconds = 0;
  do {
    in.skip_spaces();
    const auto amount = in.take_real();
    in.skip_spaces();
    const auto unit = seconds_in_unit(in.take_all_of("abcdefghijklmnopqrstuvwxyz"));
    if (!amount || !unit) return std::nullopt;
    seconds += *amount * *unit;
    in.skip_spaces();
  } while (!in.rest.empty() && in.rest != "ago");
  return now - from_seconds(std::min(seconds, seconds_in(now.time_since_epoch())));
}

std::optional<Timestamp> epoch_time(TimeScanner in) {
  in.take("@");
  const auto seconds = in.take_real();
  // Anything smaller is a length of time that lacks its unit.
  if (!seconds || !in.rest.empty() || *seconds < 1e9 || *seconds > 8e9) return std::nullopt;
  return Timestamp(from_seconds(*seconds));
}

/// False if there is no date, and none for a bad one.
std::optional<bool> take_date(TimeScanner& in, std::tm& fields) {
  if (in.take("today")) return true;
  if (in.take("yesterday")) {
    --fields.tm_mday;
    return true;
  }
  if (in.rest.size() < 5 || (in.rest[4] != '-' && in.rest[4] != '/') || in.rest[1] == ':') return false;
  const std::string_view separator = in.rest.substr(4, 1);
  const int year = in.take_number(4, 4, 2200).value_or(0);
  const int month = in.take(separator) ? in.take_number(1, 2, 12).value_or(0) : 0;
  const int day = in.take(separator) ? in.take_number(1, 2, 31).value_or(0) : 0;
  if (year < 1971 || !(std::chrono::year(year) / month / day).ok()) return std::nullopt;
  std::tie(fields.tm_year, fields.tm_mon, fields.tm_mday) = std::tuple(year - 1900, month - 1, day);
  return true;
}

/// The fraction of its second.
std::optional<Duration> take_clock(TimeScanner& in, std::tm& fields) {
  const auto hour = in.take_number(1, 2, 23);
  const bool has_minutes = in.take(":");
  const auto minute = has_minutes ? in.take_number(2, 2, 59) : 0;
  const auto second = has_minutes && in.take(":") ? in.take_number(2, 2, 60) : 0;
  const auto fraction = in.rest.starts_with('.') ? in.take_real() : 0.0;
  in.skip_spaces();
  const bool is_pm = in.take("pm");
  const bool has_half_days = is_pm || in.take("am");
  if (!hour || !minute || !second || !fraction || (has_half_days ? *hour > 12 : !has_minutes)) return std::nullopt;
  fields.tm_hour = has_half_days ? (*hour % 12) + (is_pm ? 12 : 0) : *hour;
  fields.tm_min = *minute;
  fields.tm_sec = *second;
  return from_seconds(*fraction);
}

/// How far it is ahead of UTC.
std::optional<std::chrono::minutes> take_zone(TimeScanner& in) {
  if (in.take("z") || in.take("utc") || in.take("gmt")) return 0min;
  const bool is_behind = in.take("-");
  const auto hours = is_behind || in.take("+") ? in.take_number(2, 2, 14) : std::nullopt;
  in.take(":");
  const auto minutes = in.rest.empty() ? 0 : in.take_number(2, 2, 59);
  if (!hours || !minutes) return std::nullopt;
  return std::chrono::minutes(((*hours * 60) + *minutes) * (is_behind ? -1 : 1));
}

std::optional<Timestamp> calendar_time(TimeScanner in, Timestamp now) {
  std::tm fields = local_fields(now);
  fields.tm_hour = fields.tm_min = fields.tm_sec = 0;
  const auto has_date = take_date(in, fields);
  if (!has_date) return std::nullopt;
  if (*has_date && !in.take("t")) in.skip_spaces();
  const auto fraction = *has_date && in.rest.empty() ? 0ms : take_clock(in, fields);
  in.skip_spaces();
  const bool is_local = in.rest.empty();
  const auto zone = is_local ? 0min : take_zone(in);
  if (!fraction || !zone || !in.rest.empty()) return std::nullopt;
  const auto on_day = [&](int days_later) {
    std::tm copy = fields;
    copy.tm_mday += days_later;
    copy.tm_isdst = -1;
    return Timestamp(std::chrono::seconds(is_local ? std::mktime(&copy) : timegm(&copy))) - *zone + *fraction;
  };
  if (*has_date) return on_day(0);
  int days_later = 1;
  while (on_day(days_later) > now) --days_later;
  return on_day(days_later);
}

}  // namespace

std::optional<Timestamp> try_parse_time(std::string_view text, Timestamp now) {
  const std::string plain = lowercase(trim(text));
  if (plain == "now") return now;
  if (const auto time = time_ago({plain}, now)) return time;
  if (const auto time = epoch_time({plain})) return time;
  return calendar_time({plain}, now);
}

Timestamp parse_time(std::string_view text, Timestamp now) {
  const auto time = try_parse_time(text, now);
  if (!time) fail(ErrorKind::value, "{} is no time: write 15m, 2h, 03:12, yesterday or 2026-03-01T03:12", quote(text));
  return *time;
}

std::string iso_time(Timestamp time) {
  const std::tm fields = local_fields(time);
  const long minutes = std::abs(fields.tm_gmtoff) / 60;
  return fmt::format("{:%Y-%m-%dT%H:%M:%S}{}{:02}:{:02}", fields, fields.tm_gmtoff < 0 ? '-' : '+', minutes / 60,
                     minutes % 60);
}

std::string short_time(Timestamp time, Timestamp now) {
  const std::string whole = iso_time(time);
  const std::string date = whole.substr(0, whole.find('T'));
  return (iso_time(now).starts_with(date) ? "" : date + ' ') + whole.substr(date.size() + 1, 8);
}

std::string duration_text(Duration time) {
  const double seconds = seconds_in(time);
  if (time < 100s) return fmt::format("{:.0f} s", seconds);
  if (time < 100min) return fmt::format("{:.0f} min", seconds / 60);
  return time < 48h ? fmt::format("{:.0f} h", seconds / 3600) : fmt::format("{:.0f} days", seconds / 86400);
}

}  // namespace ibsh::history
