#include "routing/route_tree.h"

#include <ranges>

#include "model/lid_owners.h"
#include "model/planes.h"

namespace ibsh::routing {

std::string to_string(Fate fate) {
  switch (fate) {
    case Fate::onward:
    case Fate::delivered: return "ok";
    case Fate::missing: return "route_missing";
    case Fate::dead_port: return "route_dead_port";
    case Fate::wrong_target: return "route_wrong_target";
    case Fate::loop: return "route_loop";
    case Fate::unknown: break;
  }
  return "unknown";
}

std::vector<EndPort> destinations_in(const SwitchGraph& graph) {
  const model::LidOwners owners(graph.fabric());
  std::vector<EndPort> destinations;
  for (const EndPort& end : graph.end_ports()) {
    bool is_wanted = end.is_live;
    for (unsigned offset = 0; offset < end.lid_count; ++offset)
      is_wanted &= !owners.is_shared(Lid{static_cast<std::uint16_t>(end.first_lid + offset)});
    if (is_wanted) destinations.push_back(end);
  }
  std::ranges::stable_sort(destinations, {}, &EndPort::first_lid);
  return destinations;
}

RouteTree::RouteTree(const SwitchGraph& graph) : graph_(graph), stops_(graph.size()) {
  for (SwitchIndex index = 0; index < graph.size(); ++index) {
    const model::Forwarding& tables = tables_of(graph.node(index));
    tables_.push_back({tables.lft, tables.knows_all(model::unicast_lids) ? nullptr : &tables});
  }
}

inline RouteTree::Stop RouteTree::first_step(SwitchIndex index, std::uint16_t lid) const {
  const Table& table = tables_[index];
  const auto exits = graph_.exits(index);
  if (graph_.are_apart(index, to_.home)) return {.exit = graph_.channel(index, 0), .fate = Fate::delivered};
  Stop stop{.exit = graph_.channel(index, 0), .hosts = senders_at(index)};
  if (table.partial != nullptr && !table.partial->knows(lid)) return stop;
  stop.port = lid < table.lft.size() ? table.lft[lid] : wire::no_route;
  if (stop.port == wire::no_route || stop.port >= exits.size()) {
    stop.fate = stop.port == wire::no_route ? Fate::missing : Fate::dead_port;
    return stop;
  }
  stop.exit += stop.port;
  const Exit& exit = exits[stop.port];
  if (exit.passage != Passage::open) {
    stop.fate = exit.passage == Passage::dead ? Fate::dead_port : Fate::unknown;
  } else if (exit.next != no_switch) {
    stop.fate = Fate::onward;
    stop.next = exit.next;
  } else {
    const model::PortRef reached =
        graph_.node(index).ports[stop.port].peer.value_or(model::PortRef{graph_.id(index), 0});
    stop.fate = is_same_port(graph_.fabric(), reached, to_.at) ? Fate::delivered : Fate::wrong_target;
  }
  return stop;
}

void RouteTree::grow(const EndPort& to, std::uint16_t lid) {
  to_ = to;
  is_all_delivered_ = true;
  order_.clear();
  for (SwitchIndex index = 0; index < graph_.size(); ++index) {
    Stop& stop = stops_[index] = first_step(index, lid);
    if (stop.fate == Fate::onward) continue;
    stop.end = index;
    order_.push_back(index);
    is_all_delivered_ &= stop.fate == Fate::delivered;
  }
  for (SwitchIndex index = 0; index < graph_.size(); ++index) {
    if (stops_[index].end == no_switch) follow(index);
  }
  for (const SwitchIndex index : std::views::reverse(order_)) {
    if (stops_[index].next != no_switch) stops_[stops_[index].next].hosts += stops_[index].hosts;
  }
}

void RouteTree::follow(SwitchIndex start) {
  constexpr SwitchIndex on_trail = no_switch - 1;
  SwitchIndex here = start;
  for (; stops_[here].end == no_switch; here = stops_[here].next) {
    stops_[here].end = on_trail;
    trail_.push_back(here);
  }
  if (Stop& again = stops_[here]; again.end == on_trail) {
    again.fate = Fate::loop;
    again.next = no_switch;
    again.end = here;
    order_.push_back(here);
    is_all_delivered_ = false;
  }
  for (; !trail_.empty(); trail_.pop_back()) {
    Stop& stop = stops_[trail_.back()];
    if (stop.next == no_switch) continue;
    stop.end = stops_[stop.next].end;
    stop.hops = stops_[stop.next].hops + 1;
    order_.push_back(trail_.back());
  }
}

}  // namespace ibsh::routing
