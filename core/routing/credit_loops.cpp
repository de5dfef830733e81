#include "routing/credit_loops.h"

#include <bit>

#include "routing/cycle.h"

namespace ibsh::routing {

CreditGraph::CreditGraph(const SwitchGraph& graph, bool uses_qos)
    : graph_(graph),
      lanes_(uses_qos ? wire::service_levels : 1),
      maps_(graph.channel_count()),
      maps_in_use_(graph.size(), 1) {
  constexpr std::size_t most_maps = std::numeric_limits<MapSet>::digits - 1;
  for (SwitchIndex index = 0; index < graph.size(); ++index) {
    for (const model::Port& port : graph.node(index).ports) {
      auto& maps = maps_[first_rows_.size() - 1];
      if (uses_qos && port.qos) maps = std::span(port.qos->sl2vl).first(std::min(port.qos->sl2vl.size(), most_maps));
      // The last row is for in ports whose table is not known, as on a port that has one VL.
      first_rows_.push_back(first_rows_.back() + static_cast<std::uint32_t>(maps.size()) + 1);
    }
  }
  onward_ports_.resize(first_rows_.back());
}

std::size_t CreditGraph::map_for(Channel channel, PortNumber in_port) const {
  const auto maps = maps_of(channel);
  const auto applies = [&](const model::SlMap& map) { return std::ranges::count(map.in_ports, in_port) > 0; };
  return static_cast<std::size_t>(std::ranges::find_if(maps, applies) - maps.begin());
}

unsigned CreditGraph::vl_of(Channel channel, std::size_t map, unsigned sl) const {
  const auto maps = maps_of(channel);
  return map < maps.size() ? static_cast<unsigned>(wire::vl_of_sl(sl).get(maps[map].vls)) : 0;
}

void CreditGraph::note_maps(const RouteTree& tree) {
  std::ranges::fill(maps_in_use_, 0);
  const auto note = [&](SwitchIndex index, std::size_t in_port) {
    maps_in_use_[index] |= MapSet{1} << map_for(tree[index].exit, static_cast<PortNumber>(in_port));
  };
  for (SwitchIndex index = 0; index < graph_.size(); ++index) {
    if (tree[index].hosts == 0 || tree[index].next == no_switch) continue;
    note(tree[index].next, graph_.exit_at(tree[index].exit).arrival);
    const auto exits = graph_.exits(index);
    for (std::size_t port = 1; port < exits.size(); ++port) {
      if (exits[port].is_to_end_port && exits[port].passage == Passage::open) note(index, port);
    }
  }
}

void CreditGraph::add(const RouteTree& tree) {
  if (lanes_ > 1) note_maps(tree);
  for (SwitchIndex index = 0; index < graph_.size(); ++index) {
    const RouteTree::Stop& stop = tree[index];
    // A route that loops is a fault of its own.
    if (stop.hosts == 0 || stop.next == no_switch || tree[stop.next].next == no_switch) continue;
    if (tree.fate_from(index) == Fate::loop) continue;
    for (MapSet maps = maps_in_use_[index]; maps != 0; maps &= maps - 1)
      onward_ports_[first_rows_[stop.exit] + static_cast<unsigned>(std::countr_zero(maps))][tree[stop.next].port] =
          true;
  }
}

std::vector<std::uint32_t> CreditGraph::awaited_by(std::uint32_t vertex) const {
  const Channel channel = vertex / lanes_;
  const Exit& exit = graph_.exit_at(channel);
  std::vector<std::uint32_t> awaited;
  for (std::size_t map = 0; map <= maps_of(channel).size(); ++map) {
    const auto& ports = onward_ports_[first_rows_[channel] + map];
    if (ports.none()) continue;
    for (unsigned sl = 0; sl < lanes_; ++sl) {
      if (vl_of(channel, map, sl) != vertex % lanes_) continue;
      for (std::size_t port = 1; port < graph_.exits(exit.next).size(); ++port) {
        if (!ports[port]) continue;
        const Channel onward = graph_.channel(exit.next, static_cast<PortNumber>(port));
        const unsigned vl = vl_of(onward, map_for(onward, exit.arrival), sl);
        // VL 15 is the way to say that an SL is to be dropped.
        if (vl != wire::highest_vl) awaited.push_back((onward * lanes_) + vl);
      }
    }
  }
  return awaited;
}

std::vector<Lane> CreditGraph::find_loop() const {
  std::vector<std::uint32_t> starts;
  for (Channel channel = 0; channel < graph_.channel_count(); ++channel) {
    for (unsigned vl = 0; vl < lanes_ && graph_.exit_at(channel).next != no_switch; ++vl)
      starts.push_back((channel * lanes_) + vl);
  }
  std::vector<Lane> loop;
  for (const std::uint32_t vertex : find_cycle(std::size_t{graph_.channel_count()} * lanes_, starts,
                                               [this](std::uint32_t each) { return awaited_by(each); }))
    loop.push_back({vertex / lanes_, vertex % lanes_});
  return loop;
}

}  // namespace ibsh::routing
