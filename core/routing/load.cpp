#include "routing/load.h"

#include "routing/route_tree.h"
#include "routing/shortest_paths.h"

namespace ibsh::routing {
namespace {

void add(const RouteTree& tree, Load& load) {
  for (const SwitchIndex index : tree.order()) {
    const RouteTree::Stop& stop = tree[index];
    if (stop.hosts == 0) continue;
    const Fate fate = tree.fate_from(index);
    if (fate == Fate::delivered) {
      load.routes[stop.exit] += stop.hosts;
      ++load.lids[stop.exit];
    }
    if (stop.end != index) continue;
    std::uint64_t& failed = fate == Fate::unknown ? load.unknown : load.broken;
    (fate == Fate::delivered ? load.delivered : failed) += stop.hosts;
  }
}

}  // namespace

Load measure_load(const SwitchGraph& graph, bool is_adaptive) {
  Load load{std::vector<std::uint64_t>(graph.channel_count()), std::vector<std::uint32_t>(graph.channel_count())};
  RouteTree tree(graph);
  for (const EndPort& to : destinations_in(graph)) {
    for (unsigned offset = 0; offset < to.lid_count && to.is_host; ++offset) {
      tree.grow(to, static_cast<std::uint16_t>(to.first_lid + offset));
      add(tree, load);
    }
  }
  if (is_adaptive) spread_evenly(graph, load);
  return load;
}

std::uint64_t most_routes(const SwitchGraph& graph, const Load& load) {
  std::uint64_t most = 0;
  for (Channel channel = 0; channel < graph.channel_count(); ++channel) {
    if (graph.exit_at(channel).next != no_switch) most = std::max(most, load.routes[channel]);
  }
  return most;
}

}  // namespace ibsh::routing
