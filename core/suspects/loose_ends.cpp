#include "suspects/loose_ends.h"

#include "history/state.h"
#include "model/shape/short_hosts.h"
#include "readings/far_end.h"

namespace ibsh::suspects {
namespace {

using model::NodeId;
using model::PortRef;

void add_silent_nodes(model::Fabric& fabric, const model::Samples& far_ends) {
  const history::PortFinder finder(fabric);
  std::map<Guid, NodeId> nodes;
  for (NodeId id = 0; id < fabric.nodes.size(); ++id) nodes.emplace(fabric.nodes[id].guid, id);
  for (const model::PortKey& key : far_ends.keys()) {
    const auto at = finder.find(key);
    const auto& far = *history::row_with<readings::FarEnd>(&far_ends, key);
    if (!at || fabric.port(*at).peer || far.port == 0) continue;
    const auto [entry, is_new] = nodes.emplace(far.guid, static_cast<NodeId>(fabric.nodes.size()));
    if (is_new) {
      fabric.nodes.push_back({.guid = far.guid,
                              .type = far.is_switch ? wire::NodeType::switch_node : wire::NodeType::ca,
                              .description = far.description});
    }
    auto& ports = fabric.nodes[entry->second].ports;
    ports.resize(std::max<std::size_t>(ports.size(), far.port + 1U));
    if (!ports[far.port].peer) fabric.connect(*at, {entry->second, far.port});
  }
}

}  // namespace

void tie_loose_ends(model::Fabric& fabric, std::span<history::Event> events, const model::Samples* far_ends) {
  if (far_ends != nullptr) add_silent_nodes(fabric, *far_ends);
  const history::PortFinder finder(fabric);
  for (history::Event& event : events) {
    const bool is_down = event.kind == history::Event::Kind::link_down;
    const auto at = is_down || event.cause == "unresponsive" ? finder.find(event.at) : std::nullopt;
    if (!at) continue;
    const auto& known = fabric.port(*at).peer;
    if (!is_down && known && !event.peer) event.peer = fabric.key(*known);
    const auto peer = finder.find(event.peer);
    if (is_down && peer && !known && !fabric.port(*peer).peer) fabric.connect(*at, *peer);
  }
}

LooseEnds::LooseEnds(const model::Fabric& fabric, const Job& job, const Paths& paths)
    : fabric_(fabric), paths_(paths), unplaced_(job.unknown_hosts) {
  for (NodeId id = 0; id < fabric.nodes.size(); ++id) {
    if (fabric.nodes[id].is_switch() && !host_links(fabric, id).empty()) leaves_.push_back(id);
  }
  const model::Shape shape = shape_of(fabric);
  for (const model::ShortHost& entry : find_short_hosts(fabric, shape)) {
    const std::string& name = shape.hosts[entry.host].name;
    if (!job.hosts.contains(name)) continue;
    if (entry.missing.empty()) unplaced_.insert(name);
    for (const model::MissingAdapter& adapter : entry.missing) {
      if (adapter.leaf && adapter.port) {
        placed_[{*adapter.leaf, *adapter.port}] = name;
      } else {
        unplaced_.insert(name);
      }
    }
  }
  for (const model::AbsentLeaf& absent : shape.absent_leaves) {
    for (const std::size_t host : absent.hosts) {
      if (job.hosts.contains(shape.hosts[host].name)) unplaced_.insert(shape.hosts[host].name);
    }
  }
}

bool LooseEnds::may_lead_to(PortRef at, bool is_switch) const {
  if (!is_leaf(at.node)) return true;
  bool is_told = false;
  for (const NodeId id : leaves_) {
    const auto& ports = fabric_.nodes[id].ports;
    const auto peer = id != at.node && at.port < ports.size() ? ports[at.port].peer : std::nullopt;
    if (peer && fabric_.nodes[peer->node].is_switch() == is_switch) return true;
    is_told |= peer.has_value();
  }
  return !is_told;
}

std::vector<std::string> LooseEnds::hosts_behind(PortRef at) const {
  if (const auto found = placed_.find(at); found != placed_.end()) return {found->second};
  if (!fabric_.nodes[at.node].is_switch() || !may_lead_to(at, false)) return {};
  return {unplaced_.begin(), unplaced_.end()};
}

double LooseEnds::weight(PortRef at) const {
  const model::Node& node = fabric_.nodes[at.node];
  const bool is_used = paths_.weight({at.node}) > 0;
  if (!node.is_switch()) return is_used ? Paths::within_rail : 0;
  // A host that has lost a link is as telling as a log. It was likeliest beside the job's other hosts.
  if (placed_.contains(at)) return Paths::at_broken;
  if (!hosts_behind(at).empty()) return is_used && is_leaf(at.node) ? Paths::at_broken : Paths::between_broken;
  const bool passes_on = std::ranges::any_of(node.linked_ports(), [&](PortNumber number) {
    const auto& peer = node.ports[number].peer;
    return peer && fabric_.nodes[peer->node].is_switch() && paths_.weight({at.node, number}) > 0;
  });
  return passes_on && may_lead_to(at, true) ? Paths::across_rails : 0;
}

}  // namespace ibsh::suspects
