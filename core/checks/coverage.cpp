#include <fmt/core.h>

#include <map>

#include "base/text.h"
#include "checks/family.h"
#include "model/lid_owners.h"
#include "model/traits.h"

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
  if (all_ports.size() > 1) {
    finding.at = id;
    finding.peer.reset();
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
                   "a topology file shows only GUIDs, LIDs and link rates, so nothing else was judged",
                   "check the fabric itself, or a file from `ib snapshot`"});
  } else {
    out.push_back({Severity::warning,
                   "incomplete",
                   {},
                   {},
                   "not judged, because it was not saved: " + join(absent, ", "),
                   "take a new snapshot; for qos, with -qos"});
  }
}

}  // namespace

void check_coverage(const model::Fabric& fabric, const model::Topics& topics, Findings& out) {
  Failures failures;
  for (const model::Gap& gap : fabric.gaps) {
    if (gap.kind == model::Gap::Kind::unread) failures[gap.at.node][gap.what].insert(gap.at.port);
  }
  const model::LidOwners owners(fabric);
  std::size_t unaddressable = 0;
  for (const model::Unread& unread : fabric.unread) {
    // `no_sm` names the SMs that do not answer.
    if (!topics.contains(unread.topic) || (unread.topic == Topic::managers && lacks_sm(fabric))) continue;
    // It need not serve what an adapter does, and its switch's end of the link is read.
    if (is_aggregation_node(fabric.nodes[unread.at.node])) continue;
    const auto& lid = fabric.nodes[unread.at.node].end_port(unread.at.port).lid;
    if (unread.topic == Topic::counters && (!lid || owners.of(*lid).size() > 1 || !fabric.is_routable(unread.at))) {
      ++unaddressable;
    } else {
      failures[unread.at.node][unread.why].insert(unread.at.port);
    }
  }
  report_failures(fabric, failures, out);
  if (unaddressable > 0) {
    out.push_back({Severity::warning,
                   "incomplete",
                   {},
                   {},
                   fmt::format("the counters of {} were not read, for want of a LID of their own or an Active link",
                               counted(unaddressable, "port")),
                   "mend the SM, the LIDs or the port states, and check again"});
  }
  report_absent_topics(fabric, topics, out);
}

}  // namespace ibsh::checks
