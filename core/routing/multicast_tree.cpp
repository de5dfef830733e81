#include "routing/multicast_tree.h"

#include <map>

#include "routing/trace.h"

namespace ibsh::routing {

using model::PortRef;

std::set<PortRef> multicast_tree(const SwitchGraph& graph, const HopTable& hops, std::span<const SwitchIndex> roots,
                                 std::span<const PortRef> members) {
  std::map<SwitchIndex, std::set<PortNumber>> homes;
  std::size_t attached = 0;
  for (const PortRef member : members) {
    const PortRef home = home_of(graph.fabric(), member);
    if (graph.index_of(home.node) == no_switch) continue;
    homes[graph.index_of(home.node)].insert(home.port);
    ++attached;
  }
  if (attached < 2) return {};

  const SwitchIndex root = std::ranges::min(roots, {}, [&](SwitchIndex index) {
    unsigned farthest = 0;
    for (const auto& [home, ports] : homes)
      farthest = std::max(farthest, hops.hops_to(index)[home] + (ports.contains(0) ? 0U : 1U));
    return farthest;
  });
  std::set<PortRef> tree;
  for (const auto& [home, ports] : homes) {
    if (hops.hops_to(root)[home] == HopTable::unreachable) continue;
    for (const PortNumber port : ports) tree.insert({graph.id(home), port});
    for (SwitchIndex here = root; here != home;) {
      const PortNumber port = hops.candidates(here, home).front();
      const Exit& exit = graph.exits(here)[port];
      tree.insert({{graph.id(here), port}, {graph.id(exit.next), exit.arrival}});
      here = exit.next;
    }
  }
  return tree;
}

}  // namespace ibsh::routing
