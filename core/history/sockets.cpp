#include "history/sockets.h"

#include <fmt/format.h>

namespace ibsh::history {

using model::PortRef;

Sockets::Sockets(const model::Fabric& fabric) : fabric_(fabric), planes_(fabric) {
  for (const auto& chips : planes_.switches()) {
    for (const model::NodeId id : chips) first_chips_[id] = chips.front();
  }
}

PortRef Sockets::of(PortRef at) const {
  const std::uint8_t plane = fabric_.port(at).plane;
  if (!fabric_.nodes[at.node].is_switch())
    return plane == 0 || plane > at.port ? at : PortRef{at.node, static_cast<PortNumber>(at.port + 1 - plane)};
  if (at.port == 0 && first_chips_.contains(at.node)) return {first_chips_.at(at.node)};
  return planes_.of(at).empty() ? at : planes_.of(at).front();
}

PortRef Sockets::cable_at(PortRef at, std::optional<PortRef> peer) const {
  const PortRef far = peer.value_or(at);
  // A switch that has all planes on one chip does not tell them, so the end that does stands for the cable.
  if ((fabric_.port(at).plane == 0) != (fabric_.port(far).plane == 0))
    return of(fabric_.port(at).plane != 0 ? at : far);
  return std::min(of(at), of(far));
}

PortRef Sockets::across_from(PortRef at, PortRef socket) const {
  for (const PortRef far : planes_.of(socket)) {
    if (fabric_.port(far).plane == fabric_.port(at).plane) return far;
  }
  return socket;
}

void join_planes(const model::Fabric& fabric, std::vector<Event>& events) {
  using Kind = Event::Kind;
  if (std::ranges::none_of(fabric.nodes,
                           [](const auto& node) { return std::ranges::any_of(node.ports, &model::Port::plane); }))
    return;
  const Sockets sockets(fabric);
  const PortFinder finder(fabric);
  struct Group {
    std::size_t place = 0;
    std::size_t size = 0;
  };
  std::map<std::tuple<Timestamp, Kind, PortRef>, Group> groups;
  std::vector<Event> joined;
  for (Event& event : events) {
    // Each plane has rates of its own, and `check` has joined its findings already.
    const bool is_own = (event.kind >= Kind::errors && event.kind <= Kind::finding) || event.kind == Kind::sm_change ||
                        event.kind >= Kind::reading_changed;
    const auto at = is_own ? std::nullopt : finder.find(event.at);
    Group alone;
    Group& group = at ? groups[{event.seen, event.kind, sockets.cable_at(*at, finder.find(event.peer))}] : alone;
    if (group.size++ == 0) {
      group.place = joined.size();
      joined.push_back(std::move(event));
    } else if (auto& ended = joined[group.place].ended; ended) {
      ended = event.ended ? std::max(ended, event.ended) : std::nullopt;
    }
  }
  for (const auto& [subject, group] : groups) {
    Event& event = joined[group.place];
    if (group.size > 1) event.message += fmt::format(" ({} {})", group.size, event.at->port == 0 ? "chips" : "planes");
  }
  events = std::move(joined);
}

}  // namespace ibsh::history
