// A switch that has restarted, and that no SM has set up again, fails every check at each of its links.

#include <fmt/format.h>

#include <map>

#include "base/text.h"
#include "checks/family.h"

namespace ibsh::checks {
namespace {

bool is_stalled(const model::Node& node) {
  if (!node.is_switch()) return false;
  const std::vector<PortNumber> linked = node.linked_ports();
  return linked.size() > 1 && std::ranges::all_of(linked, [&](PortNumber number) {
           const auto& info = node.ports[number].info;
           return info && state_of(*info) != wire::PortState::active;
         });
}

bool follows_from_stall(const model::Fabric& fabric, const Finding& finding) {
  if (finding.code == "port_state") {
    return finding.severity == Severity::error && finding.at && finding.at->port &&
           fabric.port({finding.at->node, *finding.at->port}).peer;
  }
  return finding.code == "route_missing" || finding.code == "route_dead_port" || finding.code == "multicast_split" ||
         finding.code == "no_lid";
}

Finding stall_finding(const model::Fabric& fabric, model::NodeId id, const Findings& effects) {
  Finding finding{Severity::error,
                  "port_state",
                  id,
                  {},
                  fmt::format("none of its {} links is Active", fabric.nodes[id].linked_ports().size()),
                  "the SM has not set it up, as after a restart: see that one runs, and look in its log"};
  std::map<std::string, std::vector<const Finding*>> by_code;
  for (const Finding& effect : effects) {
    by_code[effect.code].push_back(&effect);
    finding.further_places.push_back(*effect.at);
  }
  for (const auto& [code, alike] : by_code) {
    finding.effects.push_back(
        fmt::format("{} at {}: {}{}", code, label(fabric, *alike.front()->at), alike.front()->message,
                    alike.size() > 1 ? fmt::format("; likewise at {}", counted(alike.size() - 1, "more place")) : ""));
  }
  return finding;
}

}  // namespace

void fold_stalled_switches(const model::Fabric& fabric, const Options& options, Findings& findings) {
  if (options.skipped.contains("port_state")) return;
  std::set<model::NodeId> stalled;
  for (model::NodeId id = 0; id < fabric.nodes.size(); ++id) {
    if (is_stalled(fabric.nodes[id])) stalled.insert(id);
  }
  const auto is_at_one = [&](const std::optional<Place>& place) { return place && stalled.contains(place->node); };
  std::map<model::NodeId, Findings> effects;
  Findings others;
  for (Finding& finding : findings) {
    const bool follows =
        finding.at && follows_from_stall(fabric, finding) && (is_at_one(finding.at) || is_at_one(finding.peer));
    Findings& into = follows ? effects[(is_at_one(finding.at) ? finding.at : finding.peer)->node] : others;
    into.push_back(std::move(finding));
  }
  // They come right after the findings on SMs, which may be their cause.
  Findings stalls;
  for (const auto& [id, each] : effects) stalls.push_back(stall_finding(fabric, id, each));
  sort_by_place(fabric, stalls);
  const auto place = std::ranges::find_if(
      others, [](const Finding& finding) { return finding.code != "no_sm" && finding.code != "multiple_masters"; });
  others.insert(place, stalls.begin(), stalls.end());
  findings = std::move(others);
}

}  // namespace ibsh::checks
