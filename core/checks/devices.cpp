#include <fmt/core.h>

#include <map>

#include "base/text.h"
#include "checks/family.h"
#include "model/traits.h"

namespace ibsh::checks {
namespace {

using model::NodeId;
using Versions = std::map<FirmwareVersion, std::vector<NodeId>>;

std::string names_of(const model::Fabric& fabric, std::span<const NodeId> nodes) {
  std::vector<std::string> names;
  for (const NodeId id : nodes) names.push_back(fabric.nodes[id].name);
  return some_of(names);
}

Finding mixed(const model::Fabric& fabric, const std::string& psid, const Versions& versions) {
  // Among equally common ones, the newest sets the standard.
  const auto usual = std::ranges::max_element(versions.rbegin(), versions.rend(), {},
                                              [](const auto& entry) { return entry.second.size(); });
  Finding finding{Severity::warning,
                  "firmware_mixed",
                  {},
                  {},
                  {},
                  "`ib fw query` lists them all; `ib fw burn` brings them in line"};
  std::vector<std::string> odd;
  for (const auto& [version, nodes] : versions) {
    if (version == usual->first) continue;
    odd.push_back(fmt::format("{} on {}", to_string(version), names_of(fabric, nodes)));
    finding.stands_for_more = finding.at || nodes.size() > 1;
    if (!finding.at) finding.at = nodes.front();
  }
  finding.message = fmt::format("{} has firmware {} on {}, but {}", psid, to_string(usual->first),
                                counted(usual->second.size(), "device"), join(odd, "; "));
  return finding;
}

}  // namespace

void check_firmware(const model::Fabric& fabric, const Options& /*options*/, Findings& out) {
  // Only devices of one PSID run the same image.
  std::map<std::string, Versions> boards;
  for (const NodeId id : fabric.nodes_in_order()) {
    const model::Node& node = fabric.nodes[id];
    if (node.firmware && !node.firmware->psid.empty() && !is_aggregation_node(node))
      boards[node.firmware->psid][node.firmware->version].push_back(id);
  }
  for (const auto& [psid, versions] : boards) {
    if (versions.size() > 1) out.push_back(mixed(fabric, psid, versions));
  }
}

void check_temperatures(const model::Fabric& fabric, const Options& /*options*/, Findings& out) {
  static constexpr double usual_limit = 105;
  constexpr double margin = 10;
  for (const NodeId id : fabric.nodes_in_order()) {
    const auto headroom = [](const model::Temperature& each) {
      return each.limit.value_or(usual_limit) - each.celsius;
    };
    const auto& sensors = fabric.nodes[id].temperatures;
    const auto worst = std::ranges::min_element(sensors, {}, headroom);
    if (worst == sensors.end() || headroom(*worst) > margin) continue;
    out.push_back({headroom(*worst) <= 0 ? Severity::error : Severity::warning,
                   "temperature",
                   id,
                   {},
                   fmt::format("{} is at {:g} C, and {} limit is {:g} C", worst->sensor, worst->celsius,
                               worst->limit ? "its" : "the usual", worst->limit.value_or(usual_limit)),
                   "look at its fans, and at the air that reaches it"});
  }
}

}  // namespace ibsh::checks
