#include "checks/lanes.h"

#include <fmt/format.h>

#include <map>

#include "base/text.h"

namespace ibsh::checks {
namespace {

using namespace wire;

/// What is wrong with a port's tables, if anything.
std::vector<std::string> faults_of(const model::Qos& qos, unsigned lanes) {
  std::set<unsigned> lost_levels;
  std::set<unsigned> starved;
  for (const model::SlMap& map : qos.sl2vl) {
    for (unsigned sl = 0; sl < service_levels; ++sl) {
      // VL 15 is the way to say that an SL is to be dropped.
      const auto vl = static_cast<unsigned>(vl_of_sl(sl).get(map.vls));
      if (vl < lanes) starved.insert(vl);
      if (vl >= lanes && vl != highest_vl) lost_levels.insert(sl);
    }
  }
  std::set<unsigned> idle;
  for (const model::Arbitration& table : {qos.low, qos.high}) {
    for (const VlArbEntry entry : table.value_or(std::vector<VlArbEntry>())) {
      const unsigned vl = entry.vl & highest_vl;
      if (entry.weight > 0) starved.erase(vl);
      if (entry.weight > 0 && vl >= lanes && vl != highest_vl) idle.insert(vl);
    }
  }
  const std::string range = lanes == 1 ? "VL 0" : fmt::format("VLs 0-{}", lanes - 1);
  std::vector<std::string> faults;
  if (!lost_levels.empty())
    faults.push_back(fmt::format("SL2VL maps SL {} past the operational {}", fmt::join(lost_levels, ","), range));
  // With one VL there is nothing to arbitrate.
  if (lanes == 1 || !qos.low || !qos.high) return faults;
  if (!starved.empty())
    faults.push_back(fmt::format("VL {} has SLs but no arbitration weight", fmt::join(starved, ",")));
  if (!idle.empty())
    faults.push_back(fmt::format("arbitration weighs VL {}, past the operational {}", fmt::join(idle, ","), range));
  return faults;
}

}  // namespace

void check_lane_counts(const model::Fabric& fabric, const Options& /*options*/, Findings& out) {
  for (const model::Link& link : fabric.links()) {
    if (state_of(fabric, link) != PortState::active) continue;
    const auto here = operational_vls(*fabric.port(link.a).info);
    const auto there = operational_vls(*fabric.port(link.b).info);
    if (!here || !there || here == there) continue;
    out.push_back(at_cable(fabric, link.a, Severity::error, "vl_mismatch",
                           fmt::format("{} has {}, but {} has {}", fabric.label(link.a),
                                       counted(*here, "operational VL"), fabric.label(link.b), *there),
                           "`ib port reset` has the SM set both ends again"));
  }
}

void check_lanes(const model::Fabric& fabric, const Options& options, Findings& out) {
  check_lane_counts(fabric, options, out);
  std::map<std::string, Findings> by_fault;
  for (const model::NodeId id : fabric.nodes_in_order()) {
    for (const PortNumber number : fabric.nodes[id].linked_ports()) {
      const model::Port& port = fabric.port({id, number});
      const auto lanes = port.info && port.qos ? operational_vls(*port.info) : std::nullopt;
      const std::string fault = lanes ? join(faults_of(*port.qos, *lanes), "; ") : "";
      if (fault.empty()) continue;
      by_fault[fault].push_back(at_cable(
          fabric, {id, number}, Severity::warning, "vl_mismatch", fault,
          "traffic on those SLs is dropped or starved: see `ib get sl2vl`, `ib get vlarb`, and the SM's QoS settings"));
    }
  }
  for (auto& entry : by_fault) add_folded(fabric, std::move(entry.second), "port", out);
}

}  // namespace ibsh::checks
