#include <fmt/core.h>

#include <map>

#include "base/text.h"
#include "checks/family.h"
#include "checks/physical.h"
#include "readings/down_port.h"

namespace ibsh::checks {
namespace {

using model::PortRef;
using readings::DownPort;

struct LostLink {
  PortRef at;
  const DownPort* row;
};

/// The ports that had a link, and have none.
std::vector<LostLink> lost_links(const model::Fabric& fabric) {
  std::vector<LostLink> lost;
  for (const model::NodeId id : fabric.nodes_in_order()) {
    for (unsigned number = 1; number <= fabric.nodes[id].port_count(); ++number) {
      const PortRef at{id, static_cast<PortNumber>(number)};
      const auto& info = fabric.port(at).info;
      if (!info || has_link(*info)) continue;
      const auto* row = model::row_at<DownPort>(fabric, at);
      if (row != nullptr && row->was_up()) lost.push_back({at, row});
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
    if (std::min(link.row->xmit_packets, link.row->rcv_packets) >= least_packets)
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

Finding port_down(const model::Fabric& fabric, const LostLink& link, std::optional<PortRef> far_end) {
  const model::CounterValue count = link.row->link_downed;
  std::string message =
      fmt::format("had a link and has none now (link_downed is {}{})", count.saturated ? "at least " : "", count.count);
  if (far_end) message += fmt::format("; by their packet counts, it led to {}", fabric.label(*far_end));
  return {Severity::warning,
          "port_down",
          link.at,
          far_end,
          std::move(message),
          "look at the cable, and at the power and driver of its far end. If it was unplugged on purpose, retire it "
          "with `ib counters NODE/PORT -clear`"};
}

}  // namespace

void check_down_ports(const model::Fabric& fabric, const Options& options, Findings& out) {
  const std::vector<LostLink> lost = lost_links(fabric);
  const std::map<PortRef, PortRef> ends = ends_by_traffic(lost);
  std::set<PortRef> told;
  for (const LostLink& link : lost) {
    // `port_state` has those that are disabled, or stuck in training.
    const wire::PhysState state = phys_state_of(*fabric.port(link.at).info);
    const bool waits = state == wire::PhysState::polling || state == wire::PhysState::sleep;
    if (state == wire::PhysState::disabled || (!waits && !options.skipped.contains("port_state"))) continue;
    if (told.contains(link.at)) continue;
    const auto far_end = ends.contains(link.at) ? std::optional(ends.at(link.at)) : std::nullopt;
    if (far_end) told.insert(*far_end);
    out.push_back(port_down(fabric, link, far_end));
    add_down_reason(fabric, out.back());
  }
}

}  // namespace ibsh::checks
