#include "model/shape/units.h"

#include <algorithm>
#include <map>
#include <set>

#include "model/shape/likeness.h"
#include "model/shape/votes.h"

namespace ibsh::model {
namespace {

Votes<PortNumber> leaf_ports_of(const Host& host) {
  Votes<PortNumber> ports;
  for (const HostCable& cable : host.cables) ports.add(cable.leaf.port);
  return ports;
}

/// Per number of adapters and per slot, how many hosts in the whole fabric voted, and how many dissented.
using Dissent = std::map<std::pair<std::size_t, std::size_t>, Votes<bool>>;

/// Storage servers may be on a unit's leaves, in any order. Hosts of another name belong if most of them keep to it.
void drop_guests(const std::vector<Host>& hosts, Unit& unit) {
  Votes<std::string> stems;
  Votes<std::string> in_order;
  for (const std::size_t i : unit.hosts) {
    const std::string stem = name_stem(hosts[i].name);
    stems.add(stem);
    const auto fits = [](const HostCable& cable, const Slot& slot) { return slot.leaf == cable.leaf.node; };
    if (std::ranges::equal(hosts[i].cables, unit.slots, fits)) in_order.add(stem);
  }
  if (!stems.has_clear_majority()) return;
  const std::string& usual = stems.winner();
  std::erase_if(unit.hosts, [&](std::size_t i) {
    const std::string stem = name_stem(hosts[i].name);
    return !are_akin(stem, usual) && 2 * in_order.of(stem) <= stems.of(stem);
  });
}

/// Adapters are compared by their order, since one rail may be HCA-1 on one host and mlx5_0 on the next.
Unit unit_of(const std::vector<Host>& hosts, std::vector<std::size_t> members, Dissent& dissent) {
  Votes<std::size_t> sizes;
  for (const std::size_t i : members) sizes.add(hosts[i].cables.size());
  const std::size_t size = sizes.winner();
  Votes<std::vector<std::string>> names;
  std::vector<Votes<NodeId>> leaves(size);
  Votes<bool> matching;
  std::set<std::string> stems;
  for (const std::size_t i : members) {
    if (hosts[i].cables.size() != size) continue;
    names.add(hosts[i].adapters());
    stems.insert(name_stem(hosts[i].name));
    matching.add(2 * leaf_ports_of(hosts[i]).counts().size() <= size);
    for (std::size_t slot = 0; slot < size; ++slot) leaves[slot].add(hosts[i].cables[slot].leaf.node);
  }
  const std::size_t voters = names.total();
  Unit unit{std::move(members), {}, voters, is_most(matching.of(true), voters)};
  const auto& adapters = names.winner();
  // Adapters that have no names of their own are in no order.
  const bool is_ordered = std::ranges::adjacent_find(adapters) == adapters.end();
  for (std::size_t slot = 0; slot < size; ++slot) {
    const NodeId leaf = leaves[slot].winner();
    const std::size_t agreeing = leaves[slot].of(leaf);
    const bool is_binding = is_ordered && voters >= 3 && (is_most(agreeing, voters) || agreeing + 1 == voters);
    unit.slots.push_back(
        {adapters[slot], leaves[slot].has_majority() ? std::optional(leaf) : std::nullopt, is_binding});
    const std::size_t conforming = voters >= 3 ? agreeing : 0;
    dissent[{size, slot}].add(true, voters - conforming);
    dissent[{size, slot}].add(false, conforming);
  }
  // A management host may be on two of the unit's leaves.
  std::erase_if(unit.hosts, [&](std::size_t i) {
    return !is_most(hosts[i].cables.size(), size) && !stems.contains(name_stem(hosts[i].name));
  });
  drop_guests(hosts, unit);
  return unit;
}

/// A host that has lost all its adapters but one is known by its name.
void add_hosts_with_one_cable(const std::vector<Host>& hosts, std::vector<Unit>& units) {
  std::map<std::pair<NodeId, std::string>, Unit*> homes;
  for (Unit& unit : units) {
    const auto leaves = unit.leaves();
    for (const std::size_t i : unit.hosts) {
      for (const NodeId leaf : leaves) homes.try_emplace({leaf, name_stem(hosts[i].name)}, &unit);
    }
  }
  for (std::size_t i = 0; i < hosts.size(); ++i) {
    if (hosts[i].cables.size() != 1) continue;
    const auto home = homes.find({hosts[i].cables.front().leaf.node, name_stem(hosts[i].name)});
    if (home != homes.end()) home->second->hosts.push_back(i);
  }
  for (Unit& unit : units) std::ranges::sort(unit.hosts);
}

}  // namespace

std::vector<std::string> Unit::adapters() const {
  std::vector<std::string> names;
  names.reserve(slots.size());
  for (const Slot& slot : slots) names.push_back(slot.adapter);
  return names;
}

std::vector<NodeId> Unit::leaves() const {
  std::vector<NodeId> ids;
  for (const Slot& slot : slots) {
    if (slot.leaf && std::ranges::count(ids, *slot.leaf) == 0) ids.push_back(*slot.leaf);
  }
  return ids;
}

std::vector<Unit> units_of(const std::vector<Host>& hosts) {
  constexpr std::size_t most_cables = 64;
  std::vector<std::size_t> candidates;
  std::vector<std::vector<NodeId>> leaves;
  for (std::size_t i = 0; i < hosts.size(); ++i) {
    if (hosts[i].cables.size() < 2 || hosts[i].cables.size() > most_cables) continue;
    candidates.push_back(i);
    leaves.push_back(hosts[i].leaves());
  }
  std::vector<Unit> units;
  Dissent dissent;
  for (auto& members : group_alike(leaves)) {
    for (std::size_t& member : members) member = candidates[member];
    Unit unit = unit_of(hosts, std::move(members), dissent);
    if (unit.complete_hosts >= 2 && unit.leaves().size() >= 2) units.push_back(std::move(unit));
  }
  // Where hosts are plugged in either way round, a unit here and there agrees by chance.
  for (Unit& unit : units) {
    for (std::size_t slot = 0; slot < unit.slots.size(); ++slot) {
      const Votes<bool>& votes = dissent[{unit.slots.size(), slot}];
      if (votes.of(true) > std::max<std::size_t>(2, votes.total() / 5)) unit.slots[slot].is_binding = false;
    }
    // One rail alone makes no pattern.
    if (std::ranges::count(unit.slots, true, &Slot::is_binding) < 2) {
      for (Slot& slot : unit.slots) slot.is_binding = false;
    }
  }
  std::ranges::sort(units, {}, &Unit::hosts);
  add_hosts_with_one_cable(hosts, units);
  return units;
}

std::optional<PortRef> usual_port(const Unit& unit, const Host& host, NodeId leaf) {
  const auto ports = leaf_ports_of(host);
  if (!unit.has_matching_ports || unit.leaves().size() != unit.slots.size() || !ports.has_majority())
    return std::nullopt;
  return PortRef{leaf, ports.winner()};
}

}  // namespace ibsh::model
