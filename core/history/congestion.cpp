#include "history/congestion.h"

#include "base/text.h"
#include "history/journal.h"
#include "history/measures.h"
#include "model/traits.h"

namespace ibsh::history {
namespace {

using model::NodeId;
using model::PortRef;

/// A tick's length depends on the device, and every busy port waits a little. So the limit is ten times what three
/// quarters of the ports stay under, between these bounds.
double least_telling(std::vector<Wait>& waits) {
  constexpr double never = 1e4;
  constexpr double always = 1e8;
  std::ranges::stable_sort(waits, std::greater(), &Wait::ticks_a_second);
  // In a small fabric, one tree of waiting can reach that many ports.
  const std::size_t usual = std::max<std::size_t>(waits.size() / 4, 24);
  return std::clamp(usual < waits.size() ? 10 * waits[usual].ticks_a_second : 0, never, always);
}

std::vector<unsigned> heights_in(const model::Fabric& fabric) {
  std::vector<unsigned> heights(fabric.nodes.size(), std::numeric_limits<unsigned>::max());
  std::vector<NodeId> reached;
  for (NodeId id = 0; id < fabric.nodes.size(); ++id) {
    if (fabric.nodes[id].is_switch()) continue;
    heights[id] = 0;
    if (!is_aggregation_node(fabric.nodes[id])) reached.push_back(id);
  }
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const NodeId id = reached[next];
    for (const model::Port& port : fabric.nodes[id].ports) {
      if (!port.peer || heights[port.peer->node] <= heights[id] + 1) continue;
      heights[port.peer->node] = heights[id] + 1;
      reached.push_back(port.peer->node);
    }
  }
  return heights;
}

}  // namespace

Congestion::Congestion(const model::Fabric& fabric, std::vector<Wait> waits) : fabric_(fabric) {
  const double least = least_telling(waits);
  std::erase_if(waits, [&](const Wait& wait) { return wait.ticks_a_second < least || !fabric.port(wait.at).peer; });
  if (waits.empty()) return;
  heights_ = heights_in(fabric);
  std::map<NodeId, std::vector<Wait>> leaving;
  for (const Wait& wait : waits) {
    leaving[wait.at.node].push_back(wait);
    entering_[fabric.port(wait.at).peer->node].push_back(wait);
  }
  for (const Wait& wait : waits) {
    const auto& onward = leaving[fabric.port(wait.at).peer->node];
    if (std::ranges::none_of(onward, [&](const Wait& later) { return holds_up(later, wait); })) roots_.push_back(wait);
  }
  std::set<PortRef> seen;
  victims_of(roots_, seen);
  // What is left waits in a circle, and its highest port stands for it.
  for (const Wait& wait : waits) {
    if (!seen.contains(wait.at)) victims_of({roots_.emplace_back(wait)}, seen);
  }
  std::ranges::stable_sort(roots_, std::greater(), &Wait::ticks_a_second);
}

bool Congestion::holds_up(const Wait& later, const Wait& earlier) const {
  // Many ports can queue behind one, but one that hardly waits explains nothing.
  constexpr double least_share = 0.005;
  const NodeId from = earlier.at.node;
  const NodeId through = later.at.node;
  const NodeId to = fabric_.port(later.at).peer->node;
  const bool turns_up_again = heights_[through] < heights_[from] && heights_[to] >= heights_[through];
  return fabric_.nodes[through].is_switch() && to != from && !turns_up_again &&
         later.ticks_a_second >= least_share * earlier.ticks_a_second;
}

std::vector<Wait> Congestion::victims_of(std::vector<Wait> ports, std::set<PortRef>& seen) const {
  const std::size_t count = ports.size();
  for (const Wait& wait : ports) seen.insert(wait.at);
  for (std::size_t next = 0; next < ports.size(); ++next) {
    const Wait later = ports[next];
    const auto feeders = entering_.find(later.at.node);
    if (feeders == entering_.end()) continue;
    for (const Wait& earlier : feeders->second) {
      if (holds_up(later, earlier) && seen.insert(earlier.at).second) ports.push_back(earlier);
    }
  }
  return {ports.begin() + static_cast<std::ptrdiff_t>(count), ports.end()};
}

Event Congestion::event_for(const Wait& root) const {
  constexpr std::size_t most_kept = 48;
  std::set<PortRef> seen;
  const std::vector<Wait> victims = victims_of({root}, seen);
  const bool is_to_host = !fabric_.nodes[fabric_.port(root.at).peer->node].is_switch();
  Event event = event_at(Event::Kind::congestion, fabric_, root.at,
                         fmt::format("it waited {:.2g} ticks a second to send{}", root.ticks_a_second,
                                     is_to_host ? " to the host" : ", and no port further on did"));
  if (!victims.empty()) event.message += fmt::format("; {} waited behind it", counted(victims.size(), "port"));
  event.amount = root.ticks_a_second;
  event.cause = "xmit_wait";
  for (const Wait& victim : victims) {
    if (fabric_.nodes[victim.at.node].is_switch() && event.victims.size() < most_kept)
      event.victims.push_back(fabric_.key(victim.at));
  }
  return event;
}

void note_congestion(const Comparison& rounds, Journal& journal) {
  // Events are never thinned, and a busy fabric must not fill the file with them.
  constexpr std::size_t most_new = 24;
  if (rounds.is_first() || !rounds.is_timed) return;
  const model::Fabric& fabric = rounds.after.fabric;
  std::vector<Wait> waits;
  for (NodeId id = 0; id < fabric.nodes.size(); ++id) {
    for (const PortNumber number : fabric.nodes[id].linked_ports()) {
      const auto rows = rows_across<readings::Counters>(rounds.before.fabric, fabric, fabric.key({id, number}));
      if (const auto rate = rows ? least_wait(*rows) : std::nullopt) waits.push_back({{id, number}, *rate});
    }
  }
  const Congestion congestion(fabric, std::move(waits));
  std::set<PortKey> roots;
  std::size_t added = 0;
  for (const Wait& root : congestion.roots()) {
    const PortKey key = fabric.key(root.at);
    roots.insert(key);
    if (journal.goes_on(Event::Kind::congestion, key, root.ticks_a_second) || added == most_new) continue;
    journal.continue_or_add(congestion.event_for(root));
    ++added;
  }
  for (Event* event : journal.all_lasting(Event::Kind::congestion)) {
    if (!roots.contains(*event->at)) event->ended = rounds.before.round->time;
  }
}

}  // namespace ibsh::history
