#include "checks/thresholds.h"

#include "base/error.h"
#include "base/text.h"

namespace ibsh::checks {

const Thresholds& built_in_thresholds() {
  static const Thresholds all = [] {
    Thresholds thresholds;
    for (std::size_t i = 0; i < wire::counter_count; ++i) {
      if (wire::counters()[i].kind == wire::Counter::Kind::error) thresholds[i] = 100;
    }
    for (const char* of_the_link : {"symbol_errors", "link_error_recovery", "link_downed", "rcv_errors",
                                    "local_link_integrity_errors", "excessive_buffer_overruns"}) {
      thresholds[wire::counter_index(of_the_link)] = 10;
    }
    // It rises on healthy switches too, and is the one counter that ibqueryerrors' --suppress-common leaves out.
    thresholds[wire::counter_index("rcv_switch_relay_errors")].reset();
    return thresholds;
  }();
  return all;
}

bool is_routine(std::size_t counter) {
  const std::string_view name = wire::counters()[counter].name;
  return name == "link_downed" || name == "xmit_discards" || name.ends_with("dropped");
}

std::uint64_t most_in_period(std::size_t counter, double seconds) {
  const double hours = std::max(seconds / 3600, 0.0);
  const double days = std::max(hours / 24, 1.0);
  if (wire::counters()[counter].name == "link_downed") return hours < 1 ? 0 : static_cast<std::uint64_t>(days);
  const auto total = static_cast<double>(built_in_thresholds()[counter].value_or(0));
  return static_cast<std::uint64_t>(total * std::min(hours, 1.0) * (is_routine(counter) ? days : 1));
}

std::uint64_t most_since_start(std::size_t counter, double seconds) {
  const double hours = seconds / 3600;
  if (wire::counters()[counter].name == "link_downed") return drops_in_restart + static_cast<std::uint64_t>(hours / 12);
  const auto total = static_cast<double>(built_in_thresholds()[counter].value_or(0));
  return static_cast<std::uint64_t>(total * (is_routine(counter) ? std::max(hours, 1.0) : 1));
}

Thresholds read_thresholds(const TextFile& file) {
  Thresholds thresholds;
  file.for_each_line([&](std::string_view line, std::size_t /*number*/) {
    line = trim(line.substr(0, line.find('#')));
    if (line.empty() || is_ber_rule(line)) return;
    constexpr std::string_view separators = "= \t";
    const std::size_t end = line.find_first_of(separators);
    const std::size_t start = line.find_first_not_of(separators, end);
    if (start == std::string_view::npos)
      fail(ErrorKind::file, "expected a counter and a number, as in SymbolErrorCounter=10, or a # comment");
    const std::size_t index = wire::counter_index(line.substr(0, end));
    const wire::Counter& counter = wire::counters()[index];
    if (counter.kind != wire::Counter::Kind::error && counter.kind != wire::Counter::Kind::wait)
      fail(ErrorKind::file, "{} counts traffic, not errors", counter.spec_name);
    const auto most = parse_number<std::uint64_t>(line.substr(start), Radix::c_style);
    if (thresholds[index].value_or(most) != most)
      fail(ErrorKind::file, "{} has another threshold above", counter.spec_name);
    thresholds[index] = most;
  });
  return thresholds;
}

}  // namespace ibsh::checks
