#include "model/shape/misplaced_adapters.h"

#include <algorithm>

#include "model/shape/likeness.h"
#include "model/shape/sockets.h"
#include "model/shape/votes.h"

namespace ibsh::model {
namespace {

bool is_subsequence(const std::vector<NodeId>& part, const std::vector<NodeId>& whole) {
  auto next = part.begin();
  for (const NodeId id : whole) {
    if (next != part.end() && *next == id) ++next;
  }
  return next == part.end();
}

/// When a card is lost or added, the kernel renumbers the others. Their order stays.
bool is_in_rail_order(const Unit& unit, const Host& host) {
  std::vector<NodeId> own;
  std::vector<NodeId> usual;
  own.reserve(host.cables.size());
  for (const HostCable& cable : host.cables) own.push_back(cable.leaf.node);
  for (const Slot& slot : unit.slots) {
    if (slot.leaf) usual.push_back(*slot.leaf);
  }
  return is_subsequence(own, usual) || is_subsequence(usual, own);
}

class MisplacedSearch {
 public:
  MisplacedSearch(const Fabric& fabric, const Shape& shape) : shape_(shape), sockets_(fabric) {
    for (const Unit& unit : shape.units) {
      for (const std::size_t i : unit.hosts) {
        if (is_in_rail_order(unit, shape.hosts[i])) proven_names_.insert(shape.hosts[i].adapters());
      }
      proven_names_.insert(unit.adapters());
    }
  }

  std::vector<MisplacedAdapter> run() && {
    for (const Unit& unit : shape_.units) {
      for (const std::size_t i : unit.hosts) examine(unit, i);
    }
    // First within a host, since two cables from one host are easily confused.
    pair_swaps(true);
    pair_swaps(false);
    Votes<std::pair<NodeId, NodeId>> ways;
    for (const MisplacedAdapter& stray : strays_) ways.add({stray.home, stray.cable.leaf.node});
    // Off its leaf but on no other rail, it may have been put there for want of room.
    std::erase_if(strays_, [&](const MisplacedAdapter& stray) {
      const bool is_lone = stray.home_port && ways.of({stray.home, stray.cable.leaf.node}) == 1;
      return stray.leaf_is_for.empty() && !stray.is_swapped && !is_lone;
    });
    return std::move(strays_);
  }

 private:
  void examine(const Unit& unit, std::size_t index) {
    const Host& host = shape_.hosts[index];
    if (is_in_rail_order(unit, host)) return;
    const bool is_complete = host.cables.size() == unit.slots.size();
    // Under names that no sound host has, the adapters may be in any order.
    if (is_complete ? !proven_names_.contains(host.adapters()) : !is_like_its_unit(unit, host)) return;
    for (std::size_t i = 0; i < host.cables.size(); ++i) {
      const HostCable& cable = host.cables[i];
      const auto slot = is_complete ? unit.slots.begin() + static_cast<std::ptrdiff_t>(i)
                                    : std::ranges::find(unit.slots, cable.adapter, &Slot::adapter);
      if (slot == unit.slots.end() || !slot->is_binding || slot->leaf == cable.leaf.node) continue;
      MisplacedAdapter stray{index, cable, *slot->leaf, usual_port(unit, host, *slot->leaf)};
      // In a ring of three or more, the port is held by another of the host's own cables.
      const bool is_own = std::ranges::count(host.cables, stray.home_port, &HostCable::leaf) > 0;
      if (stray.home_port && !is_own && !sockets_.is_vacant(*stray.home_port)) stray.home_port.reset();
      stray.leaf_is_for = other_rail_at(cable.leaf.node, *slot->leaf);
      strays_.push_back(std::move(stray));
    }
  }

  bool is_like_its_unit(const Unit& unit, const Host& host) const {
    const std::size_t middle = unit.hosts[unit.hosts.size() / 2];
    const auto is_known = [&](const HostCable& cable) {
      return std::ranges::count(unit.slots, cable.adapter, &Slot::adapter) > 0;
    };
    const auto known = static_cast<std::size_t>(std::ranges::count_if(host.cables, is_known));
    return name_stem(host.name) == name_stem(shape_.hosts[middle].name) && is_most(known, unit.slots.size()) &&
           known == std::min(host.cables.size(), unit.slots.size());
  }

  std::string other_rail_at(NodeId leaf, NodeId home) const {
    const auto place = shape_.rails.find(leaf);
    if (place == shape_.rails.end() || place->second.rail == shape_.rails.at(home).rail) return "";
    return std::ranges::find(shape_.units[place->second.unit].slots, leaf, &Slot::leaf)->adapter;
  }

  void pair_swaps(bool within_host) {
    std::multimap<std::tuple<NodeId, NodeId, std::size_t>, MisplacedAdapter*> waiting;
    for (MisplacedAdapter& stray : strays_) {
      if (stray.is_swapped) continue;
      const std::size_t host = within_host ? stray.host : 0;
      const auto other = waiting.find({stray.home, stray.cable.leaf.node, host});
      if (other == waiting.end()) {
        waiting.emplace(std::tuple(stray.cable.leaf.node, stray.home, host), &stray);
        continue;
      }
      stray.is_swapped = other->second->is_swapped = true;
      stray.home_port = other->second->cable.leaf;
      other->second->home_port = stray.cable.leaf;
      waiting.erase(other);
    }
  }

  const Shape& shape_;
  Sockets sockets_;
  std::set<std::vector<std::string>> proven_names_;
  std::vector<MisplacedAdapter> strays_;
};

}  // namespace

std::vector<MisplacedAdapter> find_misplaced_adapters(const Fabric& fabric, const Shape& shape) {
  return MisplacedSearch(fabric, shape).run();
}

}  // namespace ibsh::model
