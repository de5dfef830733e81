#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace ibsh::checks {

/// What the last line of a check counts as examined or not, in its order.
enum class Area : std::uint8_t {
  none,
  managers,
  addresses,
  links,
  rates,
  cabling,
  routes,
  counters,
  bit_errors,
  modules,
  partitions,
  sensors,
  firmware,
  qos,
  changes,  ///< judged only against an earlier reading
};

std::string_view to_string(Area area);

/// The code of a finding, as `help CODE` explains it.
struct Code {
  std::string_view name;
  Area area;
  std::string_view meaning;
  std::string_view causes;
  std::string_view remedy;
};

std::span<const Code> all_codes();
/// In any letter case; null if there is none.
const Code* find_code(std::string_view name);

}  // namespace ibsh::checks
