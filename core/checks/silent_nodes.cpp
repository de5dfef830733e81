// Tells which of the ports that led a sweep to silence have one node behind them, and what node that is.

#include <fmt/format.h>

#include <map>

#include "base/text.h"
#include "checks/baseline.h"
#include "checks/family.h"
#include "model/forwarding.h"
#include "model/lid_owners.h"
#include "model/names.h"
#include "model/node_names.h"
#include "model/traits.h"
#include "readings/far_end.h"

namespace ibsh::checks {
namespace {

using model::NodeId;
using model::PortRef;

constexpr const char* silence_hint =
    "the link is up, so the node is hung, starting, slower than -t, or wants an M_Key; `help unresponsive` says more";

struct SilentPort {
  const model::Gap* gap;
  std::optional<AbsentNode> node;
  std::string_view witness;  ///< of `node`
  std::optional<Lid> lid;
  bool is_to_switch = false;
  std::set<std::uint16_t> strangers;  ///< the LIDs that are forwarded through it, and that no port which answered has
};

using Group = std::vector<const SilentPort*>;

class SilentPorts {
 public:
  SilentPorts(const model::Fabric& fabric, const Options& options)
      : fabric_(fabric), options_(options), owners_(fabric), earlier_(options.baseline), present_(&fabric) {
    std::map<PortRef, const model::Gap*> gaps;
    for (const model::Gap& gap : fabric.gaps) {
      if (gap.kind == model::Gap::Kind::silent) gaps.emplace(gap.at, &gap);
    }
    for (const NodeId id : fabric.nodes_in_order()) {
      for (auto each = gaps.lower_bound({id, 0}); each != gaps.end() && each->first.node == id; ++each) {
        SilentPort& port = ports_.emplace_back(SilentPort{each->second});
        follow_routes(port);
        identify(port);
      }
    }
  }

  void report(Findings& out) const {
    std::map<Guid, Group> named;
    Group unnamed;
    for (const SilentPort& port : ports_) (port.node ? named[port.node->guid] : unnamed).push_back(&port);
    const std::size_t first = out.size();
    for (const auto& entry : named) out.push_back(finding_for(entry.second));
    Findings lone;
    for (const Group& group : groups_by_routes(unnamed)) (group.size() > 1 ? out : lone).push_back(finding_for(group));
    sort_by_place(fabric_, lone);
    add_folded(fabric_, std::move(lone), "port", out);
    sort_by_place(fabric_, std::span(out).subspan(first));
  }

 private:
  void follow_routes(SilentPort& port) const {
    const PortRef at = port.gap->at;
    const model::Node& node = fabric_.nodes[at.node];
    const model::Lft& lft = tables_of(node).lft;
    for (std::size_t place = 1; place < lft.size(); ++place) {
      const Lid lid{static_cast<std::uint16_t>(place)};
      if (lft[place] != at.port) continue;
      if (owners_.of(lid).empty()) port.strangers.insert(lid.value);
      // Only a switch passes packets on.
      port.is_to_switch |= !owners_.of(lid).empty();
    }
  }

  void identify(SilentPort& port) const {
    if (const auto* told = model::row_at<readings::FarEnd>(fabric_, port.gap->at)) {
      const model::NodeNames unmapped;
      const model::NodeNames& names = options_.names != nullptr ? *options_.names : unmapped;
      port.node = {told->guid, names.name(told->guid, told->description), told->port};
      port.witness = "the SA";
      port.lid = Lid{told->lid};
      port.is_to_switch = told->is_switch;
    } else if (const auto peer = earlier_peer(fabric_, port.gap->at, options_, earlier_)) {
      port.node = absent_node(*options_.baseline, *peer);
      port.witness = "the earlier reading";
      port.lid = options_.baseline->nodes[peer->node].end_port(peer->port).lid;
      port.is_to_switch = options_.baseline->nodes[peer->node].is_switch();
    }
  }

  bool serves_hosts(NodeId id) const {
    return !fabric_.nodes[id].is_switch() || std::ranges::any_of(fabric_.nodes[id].ports, [&](const model::Port& port) {
      return port.peer && !fabric_.nodes[port.peer->node].is_switch() &&
             !is_aggregation_node(fabric_.nodes[port.peer->node]);
    });
  }

  /// Ports that carry the same LID lead the same way. Parallel cables share none, but start at the same switches.
  std::vector<Group> groups_by_routes(const Group& ports) const {
    std::vector<std::size_t> leaders(ports.size());
    std::iota(leaders.begin(), leaders.end(), 0);
    const auto leader_of = [&](std::size_t i) {
      while (leaders[i] != i) i = leaders[i] = leaders[leaders[i]];
      return i;
    };
    const auto unite_by = [&](auto& firsts, const auto& key, std::size_t i) {
      const std::size_t other = leader_of(firsts.try_emplace(key, i).first->second);
      leaders[leader_of(i)] = other;
    };
    std::map<std::uint16_t, std::size_t> by_lid;
    for (std::size_t i = 0; i < ports.size(); ++i) {
      for (const std::uint16_t lid : ports[i]->strangers) unite_by(by_lid, lid, i);
    }
    std::map<std::size_t, std::set<NodeId>> neighbours;
    for (std::size_t i = 0; i < ports.size(); ++i) neighbours[leader_of(i)].insert(ports[i]->gap->at.node);
    std::map<std::set<NodeId>, std::size_t> by_neighbours;
    std::map<NodeId, std::size_t> by_switch;
    for (const auto& [i, switches] : neighbours) {
      if (switches.size() < 2) continue;
      unite_by(by_neighbours, switches, i);
      for (const NodeId id : switches) by_switch.emplace(id, i);
    }
    // What is left has no LID of its own in the tables, as when the SM has given it up.
    std::map<bool, std::size_t> leftovers;
    for (const auto& [i, switches] : neighbours) {
      const NodeId id = *switches.begin();
      if (switches.size() > 1 || (!ports[i]->is_to_switch && serves_hosts(id))) continue;
      by_switch.contains(id) ? unite_by(by_switch, id, i) : unite_by(leftovers, true, i);
    }
    std::map<std::size_t, Group> groups;
    for (std::size_t i = 0; i < ports.size(); ++i) groups[leader_of(i)].push_back(ports[i]);
    std::vector<Group> all;
    all.reserve(groups.size());
    for (auto& entry : groups) all.push_back(std::move(entry.second));
    return all;
  }

  std::string message_for(const Group& group) const {
    const SilentPort& first = *group.front();
    if (!first.node) {
      if (group.size() == 1) return first.gap->what;
      return fmt::format("a switch is silent behind {} ports, or several are; the SA does not say which", group.size());
    }
    const std::string known =
        fmt::format("{} ({}{}, by {})", model::short_name(first.node->name), to_string(first.node->guid),
                    first.lid ? fmt::format(", LID {}", first.lid->value) : "", first.witness);
    if (present_.find(first.node->guid)) return known + " answers by other links, but not by this one";
    const std::string_view why = first.gap->what;
    constexpr std::string_view unnamed = "the node behind this port";
    return fmt::format("{}{}{}", first.is_to_switch ? "the switch " : "", known,
                       why.starts_with(unnamed) ? why.substr(unnamed.size()) : " is silent");
  }

  Finding finding_for(const Group& group) const {
    const SilentPort& first = *group.front();
    Finding finding =
        at_cable(fabric_, first.gap->at, Severity::error, "unresponsive", message_for(group), silence_hint);
    finding.absent_peer = first.node;
    finding.stands_for_more = group.size() > 1 && !first.node;
    std::vector<std::string> ports;
    std::set<std::uint16_t> behind;
    for (const SilentPort* port : group) {
      ports.push_back(fabric_.label(port->gap->at));
      if (port != &first) finding.further_places.emplace_back(port->gap->at);
      behind.insert(port->strangers.begin(), port->strangers.end());
    }
    if (first.lid) behind.erase(first.lid->value);
    if (group.size() > 1)
      finding.effects.push_back(fmt::format("nothing answers behind {} ports: {}", group.size(), some_of(ports)));
    if (!behind.empty() && (first.is_to_switch || group.size() > 1)) {
      finding.effects.push_back(fmt::format("what has the {} routed that way was not examined",
                                            counted(behind.size(), first.node ? "other LID" : "LID")));
    }
    return finding;
  }

  const model::Fabric& fabric_;
  const Options& options_;
  const model::LidOwners owners_;
  const NodesByGuid earlier_;
  const NodesByGuid present_;
  std::vector<SilentPort> ports_;
};

}  // namespace

void check_silent_nodes(const model::Fabric& fabric, const Options& options, Findings& out) {
  if (!fabric.gaps.empty()) SilentPorts(fabric, options).report(out);
}

}  // namespace ibsh::checks
