#include "routing/min_hop.h"

#include <cstdlib>
#include <numeric>
#include <utility>

#include "model/planes.h"
#include "routing/multicast_tree.h"

namespace ibsh::routing {
namespace {

using model::Lft;

/// OpenSM compares GUIDs in network order, which on x86 is with their bytes reversed.
std::uint64_t sort_key(Guid guid) { return __builtin_bswap64(guid.value); }

std::vector<SwitchIndex> switches_by_guid(const SwitchGraph& graph) {
  std::vector<SwitchIndex> order(graph.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](SwitchIndex index) { return sort_key(graph.node(index).guid); });
  return order;
}

/// Hosts first, from the switches that have the most; then the switches themselves.
std::vector<EndPort> destinations_in_order(const SwitchGraph& graph) {
  std::vector<int> hosts(graph.size());
  for (const EndPort& end : graph.end_ports()) hosts[end.home] += end.is_cabled() ? 1 : 0;
  std::vector<EndPort> destinations = graph.end_ports();
  std::ranges::stable_sort(destinations, {}, [&](const EndPort& end) {
    const model::Node& home = graph.node(end.home);
    return end.is_cabled() ? std::tuple(-hosts[end.home], sort_key(home.guid))
                           : std::tuple(0, sort_key(home.ports[0].guid.value_or(home.guid)));
  });
  std::erase_if(destinations, [](const EndPort& end) { return end.lid_count == 0; });
  return destinations;
}

/// The numbers that `random` gives after `srandom`, without their global state.
class Dice {
 public:
  explicit Dice(std::uint32_t seed) { initstate_r(seed, state_.data(), state_.size(), &data_); }
  Dice(const Dice&) = delete;
  Dice& operator=(const Dice&) = delete;

  std::size_t below(std::size_t limit) {
    std::int32_t number = 0;
    random_r(&data_, &number);
    return static_cast<std::size_t>(number) % limit;
  }

 private:
  alignas(std::int32_t) std::array<char, 128> state_{};
  random_data data_{};
};

/// Routes one switch, which needs nothing of the others' tables.
class SwitchRouter {
 public:
  SwitchRouter(const SwitchGraph& graph, const HopTable& hops, const MinHopOptions& options, Dice& dice,
               SwitchIndex index)
      : graph_(graph), hops_(hops), options_(options), dice_(dice), index_(index), exits_(graph.exits(index)) {}

  Lft route(std::span<const EndPort> destinations) && {
    unsigned most_lids = 0;
    std::size_t size = 1;
    for (const EndPort& end : destinations) {
      size = std::max<std::size_t>(size, end.first_lid + end.lid_count);
      most_lids = std::max<unsigned>(most_lids, end.lid_count);
    }
    lft_.assign(size, wire::no_route);
    for (unsigned offset = 0; offset < most_lids; ++offset) {
      for (const EndPort& end : destinations) {
        if (offset >= end.lid_count || has_nearer_plane(end)) continue;
        const PortNumber port = end.home == index_ ? end.home_port : port_towards(end, offset);
        lft_[end.first_lid + offset] = port;
        if (end.is_cabled()) ++load_[port];
      }
    }
    return std::move(lft_);
  }

 private:
  bool has_nearer_plane(const EndPort& end) const {
    const model::Fabric& fabric = graph_.fabric();
    if (!end.has_planes) return false;
    return std::ranges::any_of(planes_at(fabric, end.at), [&](model::PortRef plane) {
      const auto& peer = fabric.port(plane).peer;
      const SwitchIndex home = peer ? graph_.index_of(peer->node) : no_switch;
      return home != no_switch && hops_.hops_to(home)[index_] < hops_.hops_to(end.home)[index_];
    });
  }

  PortNumber port_towards(const EndPort& end, unsigned offset) {
    if (std::exchange(home_, end.home) != end.home) candidates_ = hops_.candidates(index_, end.home);
    if (candidates_.empty()) return wire::no_route;
    if (options_.keeps_existing) {
      const PortNumber old =
          tables_of(graph_.node(index_)).out_port(static_cast<std::uint16_t>(end.first_lid + offset));
      if (std::ranges::binary_search(candidates_, old)) return old;
    }
    const auto earlier = std::span(lft_).subspan(end.first_lid, offset);
    line_up(earlier);
    if (options_.scatter_seed != 0 && offset == 0) return scattered();
    if (options_.shifts_ports) shift();
    if (earlier.empty() || (options_.is_dimension_order && options_.shifts_ports)) return least_loaded();
    return options_.is_dimension_order ? least_used(earlier) : most_diverse(earlier);
  }

  /// Puts the candidates in the order in which they are considered.
  void line_up(std::span<const PortNumber> earlier) {
    line_ = candidates_;
    if (options_.is_dimension_order) {
      std::erase_if(line_, [&](PortNumber port) { return exits_[port].next != exits_[candidates_[0]].next; });
    } else if (!earlier.empty()) {
      std::ranges::rotate(line_, std::ranges::upper_bound(line_, earlier.back()));
    }
  }

  void shift() {
    std::size_t total = 0;
    for (const PortNumber port : line_) total += load_[port];
    std::ranges::rotate(line_, line_.begin() + static_cast<std::ptrdiff_t>(total / line_.size() % line_.size()));
  }

  PortNumber least_loaded() const {
    return std::ranges::min(line_, {}, [this](PortNumber port) { return load_[port]; });
  }

  PortNumber scattered() {
    const unsigned least = load_[least_loaded()];
    std::erase_if(line_, [&](PortNumber port) { return load_[port] != least; });
    return line_[dice_.below(line_.size())];
  }

  /// How many of a destination's earlier LIDs go to this port's neighbour; under DOR, where all do, by this very port.
  std::ptrdiff_t uses(PortNumber port, std::span<const PortNumber> earlier) const {
    if (options_.is_dimension_order) return std::ranges::count(earlier, port);
    return std::ranges::count(earlier, exits_[port].next, [this](PortNumber used) { return neighbour_at(used); });
  }

  SwitchIndex neighbour_at(PortNumber port) const { return port < exits_.size() ? exits_[port].next : no_switch; }

  /// A further LID goes to another system than the earlier ones of its port, or at least to another node, if it can.
  PortNumber most_diverse(std::span<const PortNumber> earlier) const {
    const PortNumber best = std::ranges::min(line_, {}, [&](PortNumber port) {
      const auto is_in_same_system = [&](PortNumber used) {
        return neighbour_at(used) != no_switch &&
               graph_.node(neighbour_at(used)).system_guid == graph_.node(neighbour_at(port)).system_guid;
      };
      return std::tuple(std::ranges::any_of(earlier, is_in_same_system), uses(port, earlier) > 0, load_[port]);
    });
    return uses(best, earlier) == 0 ? best : least_used(earlier);
  }

  /// The least loaded. In OpenSM, a tie in load wins only with fewer uses than every port that has led so far.
  PortNumber least_used(std::span<const PortNumber> earlier) const {
    PortNumber best = line_.front();
    std::ptrdiff_t fewest = uses(best, earlier);
    for (const PortNumber port : line_) {
      if (std::pair(load_[port], uses(port, earlier)) >= std::pair(load_[best], fewest)) continue;
      best = port;
      fewest = std::min(fewest, uses(port, earlier));
    }
    return best;
  }

  const SwitchGraph& graph_;
  const HopTable& hops_;
  const MinHopOptions& options_;
  Dice& dice_;
  SwitchIndex index_;
  std::span<const Exit> exits_;
  Lft lft_;
  std::array<unsigned, 256> load_{};
  SwitchIndex home_ = no_switch;  ///< what `candidates_` lead to
  std::vector<PortNumber> candidates_;
  std::vector<PortNumber> line_;
};

}  // namespace

Groups groups_of(const model::Fabric& fabric) {
  Groups groups;
  for (const std::uint16_t mlid : groups_in(fabric)) groups[mlid] = members_of(fabric, mlid);
  return groups;
}

void route_min_hop(model::Fabric& fabric, const MinHopOptions& options, const Groups& groups) {
  const SwitchGraph graph(fabric);
  const HopTable hops(graph);
  const std::vector<EndPort> destinations = destinations_in_order(graph);
  const std::vector<SwitchIndex> order = switches_by_guid(graph);
  Dice dice(options.scatter_seed);
  std::vector<model::Forwarding> tables(graph.size());
  for (const SwitchIndex index : order) {
    tables[index].lft = SwitchRouter(graph, hops, options, dice, index).route(destinations);
    tables[index].unknown.clear();
  }
  for (const auto& [mlid, members] : groups) {
    for (const model::PortRef at : multicast_tree(graph, hops, order, members))
      tables[graph.index_of(at.node)].add_out_port(mlid, at.port);
  }
  for (const SwitchIndex index : order)
    fabric.nodes[graph.id(index)].forwarding = std::make_shared<model::Forwarding>(std::move(tables[index]));
}

}  // namespace ibsh::routing
