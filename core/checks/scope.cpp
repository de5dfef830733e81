#include "checks/scope.h"

#include "base/hostlist.h"
#include "checks/family.h"
#include "model/names.h"
#include "model/shape/joined_planes.h"
#include "model/shape/short_hosts.h"
#include "model/traits.h"
#include "readings/far_end.h"

namespace ibsh::checks {
namespace {

/// The leaves on which the hosts of these adapters lack another, to which no link leads any more.
std::vector<model::NodeId> leaves_lost_by(const model::Fabric& fabric, const std::set<model::NodeId>& adapters) {
  const model::JoinedPlanes joined(fabric);
  const model::Shape shape = shape_of(joined.fabric());
  std::vector<model::NodeId> leaves;
  for (const model::ShortHost& entry : find_short_hosts(joined.fabric(), shape)) {
    if (!adapters.contains(shape.hosts[entry.host].cables.front().own.node)) continue;
    for (const model::MissingAdapter& missing : entry.missing) {
      if (missing.leaf) leaves.push_back(*missing.leaf);
    }
  }
  return leaves;
}

}  // namespace

Scope::Scope(const model::Fabric& fabric, std::span<const model::Match> targets) : fabric_(fabric) {
  std::set<model::NodeId> leaves;
  for (const auto& [id, given] : targets) {
    const model::Node& node = fabric.nodes[id];
    const bool is_whole = given.value_or(0) == 0;
    if (is_whole || !node.is_switch()) nodes_.insert(id);
    has_adapters_ |= !node.is_switch();
    if (const auto host = model::host_of(node)) hosts_.insert(*host);
    for (unsigned number = 1; number <= node.port_count(); ++number) {
      if (!is_whole && number != given) continue;
      add_link({id, static_cast<PortNumber>(number)});
      const auto& peer = node.ports[number].peer;
      if (!node.is_switch() && peer && fabric.nodes[peer->node].is_switch()) leaves.insert(peer->node);
    }
  }
  if (!leaves.empty()) std::ranges::copy(leaves_lost_by(fabric, nodes_), std::inserter(leaves, leaves.end()));
  for (const model::NodeId id : leaves) add_leaf(id);
  for (const model::Unread& unread : fabric.unread) {
    if (unread.topic == model::Topic::routes) unread_tables_.insert(unread.at.node);
  }
}

void Scope::add_link(model::PortRef at) {
  ports_.insert(at);
  if (const auto& peer = fabric_.port(at).peer) ports_.insert(*peer);
}

/// A port that leads nowhere counts, since it may be the one that a host lacks.
void Scope::add_leaf(model::NodeId id) {
  nodes_.insert(id);
  for (unsigned number = 1; number <= fabric_.nodes[id].port_count(); ++number) {
    const model::PortRef at{id, static_cast<PortNumber>(number)};
    const auto& peer = fabric_.port(at).peer;
    if (!peer || fabric_.nodes[peer->node].is_switch() || is_aggregation_node(fabric_.nodes[peer->node])) add_link(at);
  }
}

bool Scope::has(const Place& place) const {
  return place.port.value_or(0) == 0 ? nodes_.contains(place.node) : ports_.contains({place.node, *place.port});
}

std::size_t Scope::link_count() const {
  const auto is_cabled = [this](model::PortRef at) { return fabric_.port(at).peer.has_value(); };
  return static_cast<std::size_t>(std::ranges::count_if(ports_, is_cabled)) / 2;
}

/// Only an adapter that the SA places in another host does not.
bool Scope::may_hide_an_adapter(const Finding& silence) const {
  const auto* told = model::row_at<readings::FarEnd>(fabric_, {silence.at->node, silence.at->port.value_or(0)});
  if (told == nullptr || told->is_switch || !silence.absent_peer) return true;
  const std::string& name = silence.absent_peer->name;
  return model::is_factory_description(name) || hosts_.contains(model::split_adapter_name(name).host);
}

/// A host's routes cross the whole fabric, and what is silent may be another of its adapters, or the leaf of one.
bool Scope::may_be_of_hosts(const Finding& finding) const {
  if (!has_adapters_ || !finding.at) return false;
  if (finding.code == "unresponsive") return may_hide_an_adapter(finding);
  if (finding.code == "incomplete") {
    const auto lacks_tables = [this](const Place& place) { return unread_tables_.contains(place.node); };
    return lacks_tables(*finding.at) || std::ranges::any_of(finding.further_places, lacks_tables);
  }
  return finding.severity == Severity::error &&
         (finding.code.starts_with("route_") || finding.code.starts_with("multicast_"));
}

void Scope::narrow(std::vector<Finding>& findings) const {
  std::vector<Finding> kept;
  for (Finding& finding : findings) {
    const bool is_of_all =
        finding.code == "no_sm" || finding.code == "multiple_masters" || finding.code == "credit_loop";
    const bool has_unknown_places = (!finding.at || finding.stands_for_more) && finding.further_places.empty();
    const bool is_here = (finding.at && has(*finding.at)) || (finding.peer && has(*finding.peer));
    std::vector<std::string> among;
    for (const Place& place : finding.further_places) {
      if (has(place)) among.push_back(label(fabric_, place));
    }
    if (!is_here && finding.at && !among.empty()) finding.message += "; it includes " + some_of(among);
    const bool is_sure = is_of_all || has_unknown_places || is_here || !among.empty();
    if (!is_sure && !may_be_of_hosts(finding)) continue;
    if (!is_sure) finding.effects.emplace_back("it lies elsewhere, but may concern the targets' adapters or routes");
    kept.push_back(std::move(finding));
  }
  findings = std::move(kept);
}

Finding absent_hosts(const model::Fabric& fabric, std::span<const std::string> names) {
  return {.severity = Severity::error,
          .code = "missing_adapter",
          .message = fmt::format("{} {} no adapter on {}", compress_hostlist({names.begin(), names.end()}),
                                 names.size() == 1 ? "has" : "have",
                                 fabric.gaps.empty() ? "the fabric" : "the part of the fabric that answered"),
          .hint =
              "see whether the host is up, and run ibstat there; an adapter that still has its factory description "
              "cannot be found by name"};
}

}  // namespace ibsh::checks
