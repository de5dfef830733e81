#pragma once

#include "model/samples.h"

namespace ibsh::readings {

/// The node that the SM last saw behind a port whose link is up, where nothing answered the sweep.
struct FarEnd {
  static constexpr model::Topic topic{"far_end"};
  Guid guid;
  std::string description;  ///< printable
  PortNumber port = 0;
  std::uint16_t lid = 0;
  bool is_switch = false;
};

}  // namespace ibsh::readings
