#pragma once

#include <cstdint>

namespace ibsh::readings {

/// How much is read of a port at which nothing looks wrong.
enum class Depth : std::uint8_t {
  glance,  ///< enough to judge it
  usual,   ///< every value that changes, such as the light on each lane
  full,    ///< also what costs many MADs: a module's memory, and FEC's histogram
};

struct Detail {
  Depth depth = Depth::usual;
  bool clears_flags = false;  ///< whether to read the alarms that modules have latched, which may clear them
};

}  // namespace ibsh::readings
