#pragma once

#include "routing/trace.h"

namespace ibsh::diagnosis {

/// A switch that some of the paths between two end ports pass.
struct SwitchPassed {
  routing::Hop hop;  ///< of the first such path
  std::size_t depth = 0;
  bool is_on_first_path = false;
  std::set<PortNumber> in_ports;
  std::set<PortNumber> out_ports;
  routing::Fate fate = routing::Fate::onward;  ///< that of a path that fails here
};

/// Nearest to the source first, and then in the order of the paths.
std::vector<SwitchPassed> switches_passed(std::span<const routing::Path> paths);

}  // namespace ibsh::diagnosis
