#include <fmt/format.h>

#include <map>

#include "base/text.h"
#include "checks/family.h"
#include "readings/firmware.h"
#include "readings/sensors.h"

namespace ibsh::checks {
namespace {

using model::NodeId;
using Versions = std::map<FirmwareVersion, std::vector<NodeId>>;

std::string names_of(const model::Fabric& fabric, std::span<const NodeId> nodes) {
  std::vector<std::string> names;
  for (const NodeId id : nodes) names.push_back(label(fabric, id));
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
    finding.further_places.insert(finding.further_places.end(), nodes.begin(), nodes.end());
    if (!finding.at) finding.at = nodes.front();
  }
  finding.message = fmt::format("{} has firmware {} on {}, but {}", psid, to_string(usual->first),
                                counted(usual->second.size(), "device"), join(odd, "; "));
  return finding;
}

}  // namespace

void check_firmware(const model::Fabric& fabric, const Options& /*options*/, Findings& out) {
  for (const auto& [psid, versions] : readings::versions_in(fabric)) {
    if (versions.size() > 1) out.push_back(mixed(fabric, psid, versions));
  }
}

void check_fans(const model::Fabric& fabric, const Options& /*options*/, Findings& out) {
  for (const NodeId id : fabric.nodes_in_order()) {
    const auto fans = model::rows_at<readings::Fan>(fabric, {id});
    std::vector<std::string> faults;
    for (const readings::Fan& fan : fans) {
      if (fan.rpm == 0) {
        faults.push_back(fmt::format("fan {} has stopped", fan.index));
      } else if (fan.is_slow()) {
        faults.push_back(
            fmt::format("fan {} runs at {} rpm, below its limit of {}", fan.index, fan.rpm, *fan.least_rpm));
      }
    }
    if (faults.empty()) continue;
    out.push_back({faults.size() == fans.size() ? Severity::error : Severity::warning,
                   "fan",
                   id,
                   {},
                   some_of(faults),
                   "reseat or replace the fan unit; `ib sensors` shows them all"});
  }
}

void check_supplies(const model::Fabric& fabric, const Options& /*options*/, Findings& out) {
  using State = readings::Supply::State;
  for (const NodeId id : fabric.nodes_in_order()) {
    std::vector<std::string> faults;
    bool lacks_power = false;
    for (const readings::Supply& supply : model::rows_at<readings::Supply>(fabric, {id})) {
      if (!supply.needs_attention()) continue;
      lacks_power |= supply.state == State::no_power;
      const char* fault =
          supply.state == State::fan_failed ? "has a failed fan" : "is in a state that ibsh does not know";
      faults.push_back(
          fmt::format("supply {} {}", supply.index, supply.state == State::no_power ? "gives no power" : fault));
    }
    if (faults.empty()) continue;
    out.push_back({Severity::warning,
                   "supply",
                   id,
                   {},
                   join(faults, ", "),
                   lacks_power ? "check its cord and its circuit, then replace it: the switch has none to spare"
                               : "look at its light, and replace it if that shows a fault"});
  }
}

void check_temperatures(const model::Fabric& fabric, const Options& /*options*/, Findings& out) {
  static constexpr double usual_limit = 105;
  constexpr double margin = 10;
  for (const NodeId id : fabric.nodes_in_order()) {
    const auto headroom = [](const readings::Temperature& each) {
      return each.limit.value_or(usual_limit) - each.celsius;
    };
    const auto sensors = model::rows_at<readings::Temperature>(fabric, {id});
    const auto worst = std::ranges::min_element(sensors, {}, headroom);
    if (worst == sensors.end() || headroom(*worst) > margin) continue;
    out.push_back({headroom(*worst) <= 0 ? Severity::error : Severity::warning,
                   "temperature",
                   id,
                   {},
                   fmt::format("{} is at {:g} C, and {} limit is {:g} C",
                               worst->sensor.empty() ? fmt::format("sensor {}", worst->index) : worst->sensor,
                               worst->celsius, worst->limit ? "its" : "the usual", worst->limit.value_or(usual_limit)),
                   "look at its fans, and at the air that reaches it"});
  }
}

}  // namespace ibsh::checks
