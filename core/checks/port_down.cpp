#include <fmt/format.h>

#include <map>

#include "base/text.h"
#include "checks/baseline.h"
#include "checks/family.h"
#include "checks/physical.h"
#include "readings/down_port.h"

namespace ibsh::checks {
namespace {

using model::PortRef;
using readings::DownPort;

struct LostLink {
  PortRef at;
  const DownPort* row;                  ///< null if the switch does not remember the link
  std::optional<PortRef> earlier_peer;  ///< in the baseline
};

/// The ports that had a link, and have none.
std::vector<LostLink> lost_links(const model::Fabric& fabric, const Options& options) {
  const NodesByGuid earlier(options.baseline);
  std::vector<LostLink> lost;
  for (const model::NodeId id : fabric.nodes_in_order()) {
    for (unsigned number = 1; number <= fabric.nodes[id].port_count(); ++number) {
      const PortRef at{id, static_cast<PortNumber>(number)};
      const auto& info = fabric.port(at).info;
      if (!info || has_link(*info)) continue;
      const auto* row = model::row_at<DownPort>(fabric, at);
      const LostLink link{at, row != nullptr && row->was_up() ? row : nullptr,
                          earlier_peer(fabric, at, options, earlier)};
      if (link.row != nullptr || link.earlier_peer) lost.push_back(link);
    }
  }
  return lost;
}

/// The two ends of a dead cable: each received what the other sent, and no third port did.
std::map<PortRef, PortRef> ends_by_traffic(std::span<const LostLink> lost) {
  constexpr std::uint64_t least_packets = 100'000;  // idle hosts have counts alike
  constexpr std::uint64_t most_lost = 64;
  std::multimap<std::uint64_t, const LostLink*> by_received;
  for (const LostLink& link : lost) {
    if (link.row != nullptr && std::min(link.row->xmit_packets, link.row->rcv_packets) >= least_packets)
      by_received.emplace(*link.row->rcv_packets, &link);
  }
  std::map<PortRef, PortRef> ends;
  std::map<PortRef, unsigned> matches;
  for (const auto& [received, near] : by_received) {
    const std::uint64_t sent = *near->row->xmit_packets;
    for (auto each = by_received.lower_bound(sent - most_lost); each != by_received.upper_bound(sent); ++each) {
      const LostLink* far = each->second;
      if (far == near || *far->row->xmit_packets < received || *far->row->xmit_packets - received > most_lost) continue;
      ends[near->at] = far->at;
      if (++matches[near->at] > 1) break;
    }
  }
  std::erase_if(ends, [&](const auto& pair) { return matches[pair.first] != 1 || matches[pair.second] != 1; });
  return ends;
}

Finding port_down(const model::Fabric& fabric, const LostLink& link) {
  const bool is_disabled = phys_state_of(*fabric.port(link.at).info) == wire::PhysState::disabled;
  Finding finding{Severity::warning, "port_down", link.at};
  finding.message = is_disabled ? "had a link and is disabled now" : "had a link and has none now";
  finding.hint = "look at the cable, and at the power and driver of its far end";
  if (link.row != nullptr) {
    const model::CounterValue count = link.row->link_downed;
    finding.message += fmt::format(" (link_downed is {}{})", count.saturated ? "at least " : "", count.count);
  }
  return finding;
}

void add_earlier_peer(const model::Fabric& baseline, PortRef peer, const NodesByGuid& present, Finding& finding) {
  finding.message += "; it led to " + baseline.label(peer);
  if (const auto now = present.find(baseline, peer)) {
    finding.peer = *now;
  } else {
    finding.absent_peer = absent_node(baseline, peer);
    finding.message += ", which has gone";
  }
}

bool is_in(const model::Fabric& fabric, PortRef at, wire::PhysState state) {
  return phys_state_of(*fabric.port(at).info) == state;
}

}  // namespace

void check_down_ports(const model::Fabric& fabric, const Options& options, Findings& out) {
  using enum wire::PhysState;
  const std::vector<LostLink> lost = lost_links(fabric, options);
  if (lost.empty()) return;
  const std::map<PortRef, PortRef> ends = ends_by_traffic(lost);
  const NodesByGuid present(&fabric);
  std::set<PortRef> told;
  for (const LostLink& link : lost) {
    const auto far_end = ends.contains(link.at) ? std::optional(ends.at(link.at)) : std::nullopt;
    // `port_state` has the links that are disabled, or stuck in training.
    const bool is_off = is_in(fabric, link.at, disabled) || (far_end && is_in(fabric, *far_end, disabled));
    const bool trains = !is_off && !is_in(fabric, link.at, polling) && !is_in(fabric, link.at, sleep);
    if ((is_off && !link.earlier_peer) || (trains && !options.skipped.contains("port_state"))) continue;
    if (told.contains(link.at)) continue;
    Finding& finding = out.emplace_back(port_down(fabric, link));
    if (link.earlier_peer) {
      add_earlier_peer(*options.baseline, *link.earlier_peer, present, finding);
    } else if (far_end) {
      finding.peer = *far_end;
      finding.message += "; by their packet counts, it led to " + fabric.label(*far_end);
    }
    if (finding.peer) told.insert({finding.peer->node, *finding.peer->port});
    add_down_reason(fabric, finding);
    finding.hint += ". If it is down on purpose, retire it with `ib counters NODE/PORT -clear`";
    if (link.earlier_peer) finding.hint += ", and " + how_to_accept(options);
  }
}

}  // namespace ibsh::checks
