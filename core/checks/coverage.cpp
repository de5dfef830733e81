#include <fmt/format.h>

#include <map>

#include "base/text.h"
#include "checks/family.h"
#include "checks/lanes.h"
#include "checks/physical.h"
#include "checks/scope.h"
#include "model/lid_owners.h"
#include "model/reading.h"
#include "model/traits.h"
#include "readings/counters.h"
#include "readings/firmware.h"
#include "readings/sensors.h"
#include "routing/trace.h"

namespace ibsh::checks {
namespace {

using model::Topic;

/// Per node, the ports at which each failure was met.
using Failures = std::map<model::NodeId, std::map<std::string, std::set<PortNumber>>>;

Finding node_finding(const model::Fabric& fabric, model::NodeId id, const Failures::mapped_type& failures) {
  std::set<PortNumber> all_ports;
  for (const auto& failure : failures) all_ports.insert(failure.second.begin(), failure.second.end());
  std::vector<std::string> parts;
  for (const auto& [why, ports] : failures) {
    std::vector<std::string> numbers;
    for (const PortNumber number : ports) numbers.push_back(std::to_string(number));
    parts.push_back(all_ports.size() == 1
                        ? why
                        : fmt::format("{} (port{} {})", why, ports.size() > 1 ? "s" : "", some_of(numbers)));
  }
  Finding finding = at_cable(fabric, {id, *all_ports.begin()}, Severity::warning, "incomplete", join(parts, "; "),
                             "what was not read was not judged: check again, or with a longer -t");
  if (all_ports.size() > 1 || (*all_ports.begin() == 0 && !fabric.nodes[id].is_switch())) {
    finding.at = id;
    finding.peer.reset();
    for (const PortNumber number : all_ports) {
      if (number != 0) finding.further_places.emplace_back(model::PortRef{id, number});
    }
  }
  return finding;
}

void report_failures(const model::Fabric& fabric, const Failures& failures, Findings& out) {
  std::map<std::string, Findings> by_cause;
  for (const model::NodeId id : fabric.nodes_in_order()) {
    const auto found = failures.find(id);
    if (found == failures.end()) continue;
    std::string cause;
    for (const auto& failure : found->second) cause += failure.first;
    by_cause[cause].push_back(node_finding(fabric, id, found->second));
  }
  for (auto& entry : by_cause) add_folded(fabric, std::move(entry.second), "node", out);
}

void report_absent_topics(const model::Fabric& fabric, const model::Topics& topics, Findings& out) {
  std::vector<std::string> absent;
  for (const Topic topic : topics) {
    if (!fabric.topics.contains(topic)) absent.push_back(to_string(topic));
  }
  if (absent.empty()) return;
  if (fabric.topics.empty()) {
    out.push_back({Severity::info,
                   "incomplete",
                   {},
                   {},
                   "a topology file shows only cables, GUIDs, LIDs and rates; no more was judged",
                   "check the fabric itself, or a file from `ib snapshot`"});
  } else {
    // Anything else is absent only because an earlier release did not read it.
    const bool was_asked_for = topics.contains(Topic::qos) && !fabric.topics.contains(Topic::qos);
    out.push_back({was_asked_for ? Severity::warning : Severity::info,
                   "incomplete",
                   {},
                   {},
                   "not judged, because it was not saved: " + join(absent, ", "),
                   "check the fabric itself; for qos, with -qos"});
  }
}

/// Port 0 of an adapter stands for any of its ports.
bool is_addressable(const model::Fabric& fabric, const model::LidOwners& owners, model::PortRef at) {
  const model::Node& node = fabric.nodes[at.node];
  if (at.port == 0 && !node.is_switch()) {
    return std::ranges::any_of(node.linked_ports(), [&](PortNumber port) {
      return is_addressable(fabric, owners, {at.node, port});
    });
  }
  const auto& lid = node.end_port(at.port).lid;
  return lid && !owners.is_shared(*lid) && fabric.is_routable(at);
}

/// Whether the tables lose a MAD on its way from this host to the node, or the reply on its way back.
bool is_behind_broken_route(const model::Fabric& fabric, model::NodeId id) {
  const auto fails = [&](model::PortRef from, model::PortRef to) {
    using enum routing::Fate;
    const auto& lid = fabric.nodes[to.node].end_port(to.port).lid;
    const routing::Fate fate = lid ? routing::trace_unicast(fabric, from, to, *lid).fate : delivered;
    return fate == missing || fate == dead_port || fate == loop || fate == wrong_target;
  };
  const model::Node& node = fabric.nodes[id];
  const auto ports = node.is_switch() ? std::vector<PortNumber>{0} : node.linked_ports();
  return fabric.topics.contains(Topic::routes) && !ports.empty() && std::ranges::all_of(ports, [&](PortNumber port) {
           return fails(fabric.origin, {id, port}) || fails({id, port}, fabric.origin);
         });
}

/// Per node, the ports whose readings failed.
using UnreadPorts = std::map<model::NodeId, std::set<PortNumber>>;

/// One finding for the nodes whose counters or sensors no MAD could fetch, for a reason that other findings give.
void report_unreached(const model::Fabric& fabric, const UnreadPorts& unread, std::string_view reason, std::string hint,
                      Findings& out) {
  if (unread.empty()) return;
  Finding finding{Severity::warning, "incomplete"};
  std::vector<std::string> names;
  for (const model::NodeId id : fabric.nodes_in_order()) {
    if (!unread.contains(id)) continue;
    names.push_back(label(fabric, id));
    finding.further_places.emplace_back(id);
    for (const PortNumber number : unread.at(id)) finding.further_places.emplace_back(model::PortRef{id, number});
  }
  finding.message = fmt::format("the counters or sensors of {} were not read, {}: {}", counted(names.size(), "node"),
                                reason, some_of(names));
  finding.hint = std::move(hint);
  out.push_back(std::move(finding));
}

/// What is unknown of a node, as the start of a sentence; empty if nothing is.
std::string unknown_of(const model::Fabric& fabric, model::NodeId id) {
  const auto lacks = [&](const Topic& topic) {
    const model::Samples* samples = samples_of(fabric, topic);
    if (samples == nullptr || !samples->reading().applies_to(fabric.nodes[id])) return false;
    const auto [first, last] = samples->places_of(fabric.key({id}));
    return first == last;
  };
  if (lacks(readings::Firmware::topic)) return "Firmware and sensors";
  if (lacks(readings::Temperature::topic)) return "Sensors";
  if (lacks(readings::Fan::topic)) return lacks(readings::Supply::topic) ? "Fans and supplies" : "Fans";
  return lacks(readings::Supply::topic) ? "Supplies" : "";
}

}  // namespace

std::vector<std::string> unexamined_in(const model::Fabric& fabric, const Scope* scope) {
  std::map<std::string, std::size_t> counts;
  for (model::NodeId id = 0; id < fabric.nodes.size(); ++id) {
    if (scope != nullptr && !scope->has(id)) continue;
    if (!is_aggregation_node(fabric.nodes[id])) ++counts[unknown_of(fabric, id)];
  }
  std::vector<std::string> sentences;
  for (const auto& [what, count] : counts) {
    if (!what.empty()) sentences.push_back(fmt::format("{} are unknown for {}.", what, counted(count, "node")));
  }
  if (std::string ports = unexamined_ports_in(fabric, scope); !ports.empty()) sentences.push_back(std::move(ports));
  if (const std::size_t unset = ports_without_qos(fabric); unset > 0)
    sentences.push_back(
        fmt::format("The SM has set no QoS on {}, so only its own SL was judged.", counted(unset, "port")));
  return sentences;
}

void check_coverage(const model::Fabric& fabric, const model::Topics& topics, Findings& out) {
  Failures failures;
  for (const model::Gap& gap : fabric.gaps) {
    if (gap.kind == model::Gap::Kind::unread) failures[gap.at.node][gap.what].insert(gap.at.port);
  }
  const model::LidOwners owners(fabric);
  UnreadPorts unaddressable;
  UnreadPorts unrouted;
  for (const model::Unread& unread : fabric.unread) {
    // `no_sm` names the SMs that do not answer.
    if (!topics.contains(unread.topic) || (unread.topic == Topic::managers && lacks_sm(fabric))) continue;
    // It need not serve what an adapter does, and its switch's end of the link is read.
    if (is_aggregation_node(fabric.nodes[unread.at.node])) continue;
    const model::NodeId id = unread.at.node;
    const bool is_reading = fabric.readings.contains(unread.topic);
    if (is_reading && !is_addressable(fabric, owners, unread.at)) {
      unaddressable[id].insert(unread.at.port);
    } else if (is_reading && (unrouted.contains(id) || is_behind_broken_route(fabric, id))) {
      unrouted[id].insert(unread.at.port);
    } else {
      failures[unread.at.node][unread.why].insert(unread.at.port);
    }
  }
  report_failures(fabric, failures, out);
  report_unreached(fabric, unaddressable, "for want of a LID of their own or an Active link",
                   "mend the SM, the LIDs or the port states, and check again", out);
  report_unreached(fabric, unrouted, "for want of a route to them or back", "mend the routes, and check again", out);
  report_absent_topics(fabric, topics, out);
}

}  // namespace ibsh::checks
