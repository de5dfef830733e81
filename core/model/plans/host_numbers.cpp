#include "model/plans/host_numbers.h"

#include <algorithm>
#include <cstring>

#include "base/text.h"
#include "model/names.h"
#include "model/plans/spelling.h"

namespace ibsh::model {
namespace {

bool is_earlier_slot(const std::pair<std::string, PortNumber>& a, const std::pair<std::string, PortNumber>& b) {
  const int order = strverscmp(a.first.c_str(), b.first.c_str());
  return order != 0 ? order < 0 : a.second < b.second;
}

}  // namespace

PortNumber first_cabled_port(const Node& adapter) {
  const auto linked = adapter.linked_ports();
  return linked.empty() ? 1 : linked.front();
}

HostNumbers::HostNumbers(const Fabric& fabric) : fabric_(fabric) {
  std::map<std::string_view, std::vector<NodeId>> hosts;
  for (NodeId id = 0; id < fabric.nodes.size(); ++id) {
    if (const auto host = host_of(fabric.nodes[id])) hosts[*host].push_back(id);
  }
  for (const auto& [host, adapters] : hosts) ++hosts_by_slots_[slots_of(adapters)];
}

HostNumbers::Slots HostNumbers::slots_of(std::span<const NodeId> adapters) const {
  Slots slots;
  for (const NodeId id : adapters) {
    const Node& node = fabric_.nodes[id];
    for (const PortNumber port : node.linked_ports()) slots.emplace_back(lowercase(adapter_name(node)), port);
  }
  std::ranges::sort(slots, is_earlier_slot);
  return slots;
}

/// A host that lacks an adapter is counted like the hosts that have it, or all its later numbers would shift.
const HostNumbers::Slots& HostNumbers::whole_set_for(const Slots& own, unsigned highest) {
  const auto [entry, is_new] = whole_sets_.try_emplace({own, highest}, own);
  std::pair<bool, std::size_t> best;
  for (auto each = hosts_by_slots_.begin(); is_new && each != hosts_by_slots_.end(); ++each) {
    const std::pair merit(each->first.size() >= highest, each->second);
    if (merit <= best || !std::ranges::includes(each->first, own, is_earlier_slot)) continue;
    best = merit;
    entry->second = each->first;
  }
  return entry->second;
}

std::map<unsigned, PortRef> HostNumbers::ports_of(std::span<const NodeId> adapters, Numbering numbering,
                                                  unsigned highest) {
  std::map<unsigned, PortRef> ports;
  const Slots none;
  const Slots& whole = numbering == Numbering::by_rank ? whole_set_for(slots_of(adapters), highest) : none;
  for (const NodeId id : adapters) {
    const Node& node = fabric_.nodes[id];
    if (numbering == Numbering::by_name) {
      if (const auto number = adapter_number(adapter_name(node))) ports[*number] = {id, first_cabled_port(node)};
      continue;
    }
    for (const PortNumber port : node.linked_ports()) {
      const auto slot = std::ranges::find(whole, Slot(lowercase(adapter_name(node)), port));
      ports[static_cast<unsigned>(slot - whole.begin()) + 1] = {id, port};
    }
  }
  return ports;
}

}  // namespace ibsh::model
