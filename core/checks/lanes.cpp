#include "checks/lanes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "base/text.h"

namespace ibsh::checks {
namespace {

using namespace wire;

struct LaneFaults {
  std::string text;
  bool stops_traffic = false;     ///< of every SL, or of the one that the SM hands out
  bool names_idle_lanes = false;  ///< which OpenSM never does, when it sets the tables
};

/// The ways through a port on which nothing passes, or not the SL that the SM uses.
std::string drops_in(const model::Qos& qos, unsigned lanes, unsigned usual_sl) {
  std::string fault;
  for (const model::SlMap& map : qos.sl2vl) {
    const auto passes = [&](unsigned sl) { return vl_of_sl(sl).get(map.vls) < lanes; };
    if (passes(usual_sl)) continue;
    const std::string from = qos.sl2vl.size() > 1 ? fmt::format(" from port {}", fmt::join(map.in_ports, ",")) : "";
    bool passes_any = false;
    for (unsigned sl = 0; sl < service_levels; ++sl) passes_any |= passes(sl);
    if (!passes_any)
      return fmt::format("SL2VL maps every SL{} to VL 15 or to no operational VL, so all is dropped", from);
    fault = fmt::format("SL2VL drops SL {}{}, which is the SM's", usual_sl, from);
  }
  return fault;
}

LaneFaults faults_of(const model::Qos& qos, unsigned lanes, unsigned usual_sl) {
  if (std::string drops = drops_in(qos, lanes, usual_sl); !drops.empty()) return {std::move(drops), true};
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
  if (lanes == 1 || !qos.low || !qos.high) return {join(faults, "; "), false, !lost_levels.empty()};
  if (!starved.empty())
    faults.push_back(fmt::format("VL {} has SLs but no arbitration weight", fmt::join(starved, ",")));
  if (!idle.empty())
    faults.push_back(fmt::format("arbitration weighs VL {}, past the operational {}", fmt::join(idle, ","), range));
  return {join(faults, "; "), false, !lost_levels.empty() || !idle.empty()};
}

struct LaneSurvey {
  std::map<std::pair<bool, std::string>, std::vector<model::PortRef>> faulty;  ///< by `stops_traffic` and text
  std::size_t unset = 0;
};

/// Tables that name idle VLs alike on most ports of a kind are as the devices start, and no SM has set them.
LaneSurvey survey_lanes(const model::Fabric& fabric) {
  struct Kind {
    std::size_t ports = 0;
    std::map<std::string, std::pair<LaneFaults, std::vector<model::PortRef>>> faults;
  };
  const auto& local = fabric.port(fabric.origin).info;
  const unsigned usual_sl = local ? port_info::sm_sl.get(*local) : 0;
  std::map<std::tuple<NodeType, std::optional<std::uint16_t>, unsigned>, Kind> kinds;
  for (const model::NodeId id : fabric.nodes_in_order()) {
    const model::Node& node = fabric.nodes[id];
    for (const PortNumber number : node.linked_ports()) {
      const model::Port& port = node.ports[number];
      const auto lanes = port.info && port.qos ? operational_vls(*port.info) : std::nullopt;
      if (!lanes) continue;
      Kind& kind = kinds[{node.type, node.device_id, *lanes}];
      ++kind.ports;
      const LaneFaults faults = faults_of(*port.qos, *lanes, usual_sl);
      if (!faults.text.empty())
        kind.faults.try_emplace(faults.text, faults, std::vector<model::PortRef>())
            .first->second.second.push_back({id, number});
    }
  }
  LaneSurvey survey;
  const auto is_usual = [](const Kind& kind, const auto& entry) {
    return entry.second.first.names_idle_lanes && 2 * entry.second.second.size() > kind.ports;
  };
  // A device that is alone of its kind shows no custom.
  const bool has_unset = std::ranges::any_of(kinds, [&](const auto& kind) {
    return kind.second.ports > 1 &&
           std::ranges::any_of(kind.second.faults, [&](const auto& entry) { return is_usual(kind.second, entry); });
  });
  for (const auto& [key, kind] : kinds) {
    for (const auto& entry : kind.faults) {
      const auto& [faults, ports] = entry.second;
      if (has_unset && is_usual(kind, entry)) {
        survey.unset += ports.size();
      } else {
        std::ranges::copy(ports, std::back_inserter(survey.faulty[{faults.stops_traffic, faults.text}]));
      }
    }
  }
  return survey;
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
  for (const auto& [fault, ports] : survey_lanes(fabric).faulty) {
    Findings alike;
    for (const model::PortRef at : ports) {
      alike.push_back(at_cable(
          fabric, at, fault.first ? Severity::error : Severity::warning, "vl_mismatch", fault.second,
          "traffic on those SLs is dropped or starved: see `ib get sl2vl`, `ib get vlarb`, and the SM's QoS settings"));
    }
    add_folded(fabric, std::move(alike), "port", out);
  }
}

std::size_t ports_without_qos(const model::Fabric& fabric) {
  return fabric.topics.contains(model::Topic::qos) ? survey_lanes(fabric).unset : 0;
}

}  // namespace ibsh::checks
