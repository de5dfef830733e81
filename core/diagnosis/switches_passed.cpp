#include "diagnosis/switches_passed.h"

namespace ibsh::diagnosis {

std::vector<SwitchPassed> switches_passed(std::span<const routing::Path> paths) {
  std::vector<SwitchPassed> switches;
  std::map<model::NodeId, std::size_t> places;
  for (const routing::Path& path : paths) {
    std::size_t depth = 0;
    for (const routing::Hop& hop : path.hops) {
      const auto [place, is_new] = places.try_emplace(hop.node, switches.size());
      ++depth;
      if (is_new) switches.push_back({hop, depth, &path == paths.data()});
      SwitchPassed& passed = switches[place->second];
      passed.in_ports.insert(hop.in_port);
      if (hop.out_port) passed.out_ports.insert(*hop.out_port);
      if (depth == path.hops.size() && path.fate != routing::Fate::delivered) passed.fate = path.fate;
    }
  }
  std::ranges::stable_sort(switches, {}, &SwitchPassed::depth);
  return switches;
}

}  // namespace ibsh::diagnosis
