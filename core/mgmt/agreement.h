#pragma once

#include <algorithm>
#include <vector>

#include "base/error.h"

namespace ibsh::mgmt {

/// A change writes back all that it does not name, so it must not rest on one reply from sick firmware.
/// Returns the first reading whose `steady_part` an earlier one has too.
template <class Read, class Part>
auto read_until_agreed(std::string_view subject, Read read, Part steady_part) {
  constexpr std::size_t most_readings = 5;
  std::vector<decltype(steady_part(read()))> parts;
  while (parts.size() < most_readings) {
    const auto reading = read();
    if (std::ranges::count(parts, steady_part(reading)) > 0) return reading;
    parts.push_back(steady_part(reading));
  }
  fail(ErrorKind::io, "{} read differently {} times in a row, so it cannot be trusted", subject, most_readings);
}

}  // namespace ibsh::mgmt
