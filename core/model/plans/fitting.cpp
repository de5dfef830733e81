#include "model/plans/fitting.h"

#include <algorithm>

#include "model/name_index.h"
#include "model/pairing.h"
#include "model/plans/binding.h"
#include "model/traits.h"

namespace ibsh::model {
namespace {

void adopt_guids(Fabric& plan, const Fabric& actual) {
  const NameIndex index(actual);
  std::map<Guid, const Node*> unclaimed;
  for (const Node& node : actual.nodes) unclaimed[node.guid] = &node;
  std::vector<std::pair<Node*, Guid>> strangers;
  std::map<std::string, std::vector<NodeId>> found;
  for (Node& node : plan.nodes) {
    const auto [entry, is_new] = found.try_emplace(node.name);
    if (is_new) entry->second = index.find(node.name);
    const std::vector<NodeId>& namesakes = entry->second;
    for (std::size_t each = 0; is_new && each < namesakes.size(); ++each)
      unclaimed.erase(actual.nodes[namesakes[each]].guid);
    if (namesakes.empty()) strangers.emplace_back(&node, node.guid);
    node.guid = namesakes.size() == 1 ? actual.nodes[namesakes.front()].guid : no_guid;
    if (namesakes.size() == 1) node.name = actual.nodes[namesakes.front()].name;
    for (Port& port : node.ports) port = {.peer = port.peer, .rate = port.rate};
  }
  // A name that is gone, on a GUID that is still there, was changed.
  for (const auto& [node, guid] : strangers) {
    if (unclaimed.contains(guid)) node->guid = guid;
  }
}

/// Whether so many cables are strays beside those planned, rather than a part that the plan leaves out.
bool are_strays(std::size_t unplanned, std::size_t planned) {
  constexpr std::size_t planned_per_stray = 8;
  return unplanned <= (planned < planned_per_stray ? 1 : std::max<std::size_t>(2, planned / planned_per_stray));
}

class PlanFitter {
 public:
  PlanFitter(Plan& plan, const Fabric& actual) : plan_(plan), actual_(actual), planned_(plan.fabric), real_(actual) {
    pair_nodes(planned_, real_);
  }

  void adopt_nameless() {
    for (NodeId id = 0; id < plan_.fabric.nodes.size(); ++id) {
      const auto partner = planned_.partner(id);
      if (!partner || !is_nameless(actual_.nodes[*partner]) || is_aggregation_node(actual_.nodes[*partner])) continue;
      Node& node = plan_.fabric.nodes[id];
      node.guid = actual_.nodes[*partner].guid;
      node.name = actual_.nodes[*partner].name;
      ++plan_.nameless_nodes;
    }
  }

  void copy_uncovered(Extent extent) {
    std::vector<Link> uncovered;
    std::vector<Link> unplanned;
    for (const Link& link : actual_.links()) {
      const bool is_planned = has_planned_cable(link.a) || has_planned_cable(link.b);
      if (is_aggregation_node(actual_.nodes[link.b.node])) {
        if (!is_planned) uncovered.push_back(link);
        continue;
      }
      for (const PortRef end : {link.a, link.b})
        ++(is_planned ? tally_at(end, link).planned : tally_at(end, link).unplanned);
      if (!is_planned) unplanned.push_back(link);
    }
    const std::size_t planned = plan_.fabric.links().size();
    if (extent == Extent::inferred && !are_strays(unplanned.size(), planned)) {
      const auto is_inside = [this](const Link& link) { return is_among_planned(link); };
      if (are_strays(static_cast<std::size_t>(std::ranges::count_if(unplanned, is_inside)), planned)) {
        std::erase_if(unplanned, is_inside);
      }
      plan_.unjudged_cables = unplanned.size();
      uncovered.insert(uncovered.begin(), unplanned.begin(), unplanned.end());
    }
    for (const Link& link : uncovered) {
      // A switch that is not in the plan must show as added, and its aggregation node with it.
      if (is_aggregation_node(actual_.nodes[link.b.node]) && !real_.partner(link.a)) continue;
      plan_.fabric.connect(copy_of(link.a), copy_of(link.b));
    }
  }

 private:
  struct Tally {
    std::size_t planned = 0;
    std::size_t unplanned = 0;
  };

  bool joins_switches(const Link& link) const { return actual_.nodes[link.b.node].is_switch(); }

  /// People keep a switch's cables to hosts and those to switches in different sheets.
  Tally& tally_at(PortRef end, const Link& link) { return tallies_[{end.node, joins_switches(link)}]; }

  bool has_planned_cable(PortRef at) const {
    const auto place = real_.partner(at);
    return place && place->port < plan_.fabric.nodes[place->node].ports.size() && plan_.fabric.port(*place).peer;
  }

  /// Whether the plan has nearly all cables of this one's kind on its switch, and knows the switch at its far end.
  bool is_among_planned(const Link& link) {
    const auto is_covered = [&](PortRef end) {
      const Tally& tally = tally_at(end, link);
      return tally.planned > tally.unplanned && are_strays(tally.unplanned, tally.planned);
    };
    if (!joins_switches(link)) return is_covered(link.a);
    return real_.partner(link.a.node) && real_.partner(link.b.node) && (is_covered(link.a) || is_covered(link.b));
  }

  PortRef copy_of(PortRef at) {
    std::vector<Node>& nodes = plan_.fabric.nodes;
    if (!real_.partner(at)) {
      const Node& node = actual_.nodes[at.node];
      real_.set_partner(at.node, static_cast<NodeId>(nodes.size()));
      nodes.push_back({.guid = node.guid, .type = node.type, .name = node.name});
    }
    const PortRef copy = *real_.partner(at);
    std::vector<Port>& ports = nodes[copy.node].ports;
    ports.resize(std::max<std::size_t>(ports.size(), copy.port + 1U));
    return copy;
  }

  Plan& plan_;
  const Fabric& actual_;
  Side planned_;
  Side real_;
  std::map<std::pair<NodeId, bool>, Tally> tallies_;
};

}  // namespace

void fit_plan(Plan& plan, const Fabric& actual, Extent extent) {
  plan.fabric.readings.clear();
  adopt_guids(plan.fabric, actual);
  PlanFitter fitter(plan, actual);
  fitter.adopt_nameless();
  fitter.copy_uncovered(extent);
}

}  // namespace ibsh::model
