#include "checks/internal_links.h"

#include "checks/family.h"
#include "model/traits.h"

namespace ibsh::checks {

bool is_internal_port(const model::Fabric& fabric, model::PortRef at) {
  const model::Node& node = fabric.nodes[at.node];
  if (is_aggregation_node(node)) return true;
  if (const auto& peer = fabric.port(at).peer) return is_aggregation_node(fabric.nodes[peer->node]);
  // Quantum and Quantum-2 have it after their last socket.
  constexpr std::array<PortNumber, 4> port_counts{41, 65, 81, 129};
  constexpr std::array<std::uint16_t, 2> device_ids{0xd2f0, 0xd2f2};
  return at.port == node.port_count() && std::ranges::count(port_counts, at.port) > 0 &&
         std::ranges::count(device_ids, node.device_id.value_or(0)) > 0;
}

void reword_internal_links(const model::Fabric& fabric, Findings& findings) {
  const std::set<std::string_view> of_links{"port_errors", "counter_saturated", "port_down",    "port_state",
                                            "lossy_link",  "unresponsive",      "link_degraded"};
  for (Finding& finding : findings) {
    if (!finding.at || !finding.at->port || finding.stands_for_more || !finding.further_places.empty()) continue;
    if (!of_links.contains(finding.code) || !is_internal_port(fabric, {finding.at->node, *finding.at->port})) continue;
    // It goes down and up whenever SHARP is set up, and no host's route crosses it.
    if (finding.code == "port_errors" || finding.code == "counter_saturated" || finding.code == "port_down")
      finding.severity = Severity::info;
    finding.hint =
        "this link is inside the switch, and serves only SHARP: if SHARP jobs fail, see the log of sharp_am, then "
        "restart the switch";
  }
}

}  // namespace ibsh::checks
