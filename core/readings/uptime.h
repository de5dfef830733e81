#pragma once

#include "model/samples.h"

namespace ibsh::readings {

/// How long a device has run. Its counters are no older than that.
struct Uptime {
  static constexpr model::Topic topic{"uptime"};
  std::uint32_t seconds = 0;
  model::Timestamp read_at;

  model::Timestamp started_at() const { return read_at - std::chrono::seconds(seconds); }
};

}  // namespace ibsh::readings
