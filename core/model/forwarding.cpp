#include "model/forwarding.h"

namespace ibsh::model {

bool Forwarding::knows(std::uint16_t lid) const { return knows_all({lid, lid}); }

bool Forwarding::knows_all(LidRange range) const {
  const auto next = std::ranges::lower_bound(unknown, range.first, {}, &LidRange::last);
  return next == unknown.end() || next->first > range.last;
}

void Forwarding::mark_known(LidRange range) {
  auto hole = std::ranges::lower_bound(unknown, range.first, {}, &LidRange::last);
  while (hole != unknown.end() && hole->first <= range.last) {
    const LidRange old = *hole;
    hole = unknown.erase(hole);
    if (old.first < range.first)
      hole = unknown.insert(hole, {old.first, static_cast<std::uint16_t>(range.first - 1)}) + 1;
    if (old.last > range.last) hole = unknown.insert(hole, {static_cast<std::uint16_t>(range.last + 1), old.last}) + 1;
  }
}

std::span<const PortNumber> Forwarding::out_ports(std::uint16_t mlid) const {
  const auto entry = std::ranges::lower_bound(mft, mlid, {}, &MftEntry::mlid);
  return entry != mft.end() && entry->mlid == mlid ? std::span(entry->ports) : std::span<const PortNumber>();
}

void Forwarding::add_out_port(std::uint16_t mlid, PortNumber port) {
  auto entry = std::ranges::lower_bound(mft, mlid, {}, &MftEntry::mlid);
  if (entry == mft.end() || entry->mlid != mlid) entry = mft.insert(entry, {mlid, {}});
  const auto place = std::ranges::lower_bound(entry->ports, port);
  if (place == entry->ports.end() || *place != port) entry->ports.insert(place, port);
}

std::optional<unsigned> Forwarding::level_of(std::uint16_t lid) const {
  if (!levels) return std::nullopt;
  const auto found = std::ranges::lower_bound(*levels, lid, {}, &RouteLevel::lid);
  if (found == levels->end() || found->lid != lid || found->sl >= wire::service_levels) return std::nullopt;
  return found->sl;
}

const Forwarding& tables_of(const Node& node) {
  static const Forwarding nothing_known;
  return node.forwarding ? *node.forwarding : nothing_known;
}

std::set<std::uint16_t> groups_in(const Fabric& fabric) {
  std::set<std::uint16_t> groups;
  for (const Node& node : fabric.nodes) {
    for (const MftEntry& entry : tables_of(node).mft) groups.insert(entry.mlid);
  }
  return groups;
}

std::vector<PortRef> members_of(const Fabric& fabric, std::uint16_t mlid) {
  std::vector<PortRef> members;
  for (NodeId id = 0; id < fabric.nodes.size(); ++id) {
    const Node& node = fabric.nodes[id];
    for (const PortNumber number : tables_of(node).out_ports(mlid)) {
      const auto peer = number < node.ports.size() ? node.ports[number].peer : std::nullopt;
      if (number == 0) members.push_back({id, 0});
      if (peer && !fabric.nodes[peer->node].is_switch()) members.push_back(*peer);
    }
  }
  return members;
}

}  // namespace ibsh::model
