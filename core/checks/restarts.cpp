#include "checks/restarts.h"

#include <fmt/format.h>

#include "base/text.h"
#include "checks/ber.h"
#include "model/traits.h"
#include "readings/uptime.h"

namespace ibsh::checks {
namespace {

using model::NodeId;
using model::PortRef;

std::uint64_t rise_of(const std::optional<readings::CounterGrowth>& growth, std::string_view counter) {
  return growth ? growth->values[wire::counter_index(counter)].value_or(model::CounterValue{}).count : 0;
}

}  // namespace

Period::Period(const model::Fabric& fabric, const Options& options)
    : fabric_(fabric), baseline_(options.baseline), earlier_(options.baseline) {
  if (baseline_ == nullptr || options.skipped.contains("restarted")) return;
  for (NodeId id = 0; id < fabric.nodes.size(); ++id) {
    if (!is_aggregation_node(fabric.nodes[id]) && has_restarted(id)) restarted_.insert(id);
  }
}

std::optional<readings::CounterGrowth> Period::growth_at(PortRef at) const {
  const auto* before = earlier<readings::Counters>(at);
  const auto* now = before != nullptr ? model::row_at<readings::Counters>(fabric_, at) : nullptr;
  return now != nullptr ? std::optional(growth_between(*before, *now)) : std::nullopt;
}

bool Period::saw_restart_at(PortRef at) const {
  const auto& peer = fabric_.port(at).peer;
  return restarted_.contains(at.node) || (peer && restarted_.contains(peer->node));
}

bool Period::has_restarted(NodeId id) const {
  if (!earlier_.find(fabric_.nodes[id].guid)) return false;
  const auto* now = model::row_at<readings::Uptime>(fabric_, {id});
  if (now == nullptr || !baseline_->taken_at) return links_show_restart(id);
  const auto* before = earlier<readings::Uptime>({id});
  return now->started_at() > *baseline_->taken_at && (before == nullptr || now->seconds != before->seconds);
}

/// A link that flaps is counted at both ends. Those of a node that restarts all fall, and it forgets that they did.
bool Period::links_show_restart(NodeId id) const {
  constexpr std::size_t least_unreset = 3;
  std::size_t fallen = 0;
  bool was_reset = false;
  for (const PortNumber number : fabric_.nodes[id].linked_ports()) {
    const auto& peer = fabric_.port({id, number}).peer;
    const auto own = growth_at({id, number});
    const auto far = peer ? growth_at(*peer) : std::nullopt;
    if (!far || far->was_reset) continue;
    // Until the SM has set it up again, its own counters cannot be read.
    const bool is_fresh = own && own->was_reset;
    if (rise_of(far, "link_downed") == 0 || (!is_fresh && rise_of(own, "link_downed") > 0)) return false;
    ++fallen;
    was_reset |= is_fresh;
  }
  return was_reset || fallen >= least_unreset;
}

Finding Period::restart_finding(NodeId id) const {
  const model::Node& node = fabric_.nodes[id];
  const auto* uptime = model::row_at<readings::Uptime>(fabric_, {id});
  Finding finding{node.is_switch() ? Severity::warning : Severity::info, "restarted", id};
  finding.message = uptime != nullptr ? fmt::format("restarted {} ago", rough_time(uptime->seconds))
                                      : "has restarted, by the counters of its links";
  finding.hint = node.is_switch() ? "unless somebody meant it, look at its power and temperature, and in its log"
                                  : "unless somebody meant it, look in the host's log";
  std::vector<std::string> fallen;
  std::uint64_t discards = 0;
  for (const PortNumber number : node.linked_ports()) {
    const auto& peer = node.ports[number].peer;
    if (!peer) continue;
    finding.further_places.emplace_back(*peer);
    const auto growth = growth_at(*peer);
    if (rise_of(growth, "link_downed") > 0) fallen.push_back(fabric_.label(*peer));
    discards += rise_of(growth, "xmit_discards");
  }
  if (!node.is_switch()) return finding;
  if (!fallen.empty())
    finding.effects.push_back(fmt::format("{} fell: {}", counted(fallen.size(), "link"), some_of(fallen)));
  if (discards > 0) finding.effects.push_back(fmt::format("its neighbours discarded {}", counted(discards, "packet")));
  finding.effects.emplace_back("its counters began anew, so its earlier errors went unseen");
  return finding;
}

void Period::report_restarts(Findings& out) const {
  if (restarted_.empty()) return;
  Findings switches;
  Findings adapters;
  for (const NodeId id : fabric_.nodes_in_order()) {
    if (restarted_.contains(id)) (fabric_.nodes[id].is_switch() ? switches : adapters).push_back(restart_finding(id));
  }
  add_folded(fabric_, std::move(switches), "node", out);
  add_folded(fabric_, std::move(adapters), "adapter", out);
}

}  // namespace ibsh::checks
