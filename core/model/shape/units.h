#pragma once

#include "model/shape/hosts.h"

namespace ibsh::model {

/// Where the hosts of a unit have their nth adapter.
struct Slot {
  std::string adapter;
  std::optional<NodeId> leaf;  ///< none if they do not agree
  bool is_binding = false;     ///< so many agree that an exception is a fault
};

/// Hosts that spread their adapters over the same leaves, one rail or several to a leaf.
struct Unit {
  std::vector<std::size_t> hosts;  ///< indexes, in order
  std::vector<Slot> slots;
  std::size_t complete_hosts = 0;   ///< those with an adapter for each slot
  bool has_matching_ports = false;  ///< most hosts have one port number on all the leaves

  std::vector<std::string> adapters() const;
  /// In the order of their rails, each once.
  std::vector<NodeId> leaves() const;
};

std::vector<Unit> units_of(const std::vector<Host>& hosts);

/// The port of `leaf` that the unit's pattern gives this host, if it shows one.
std::optional<PortRef> usual_port(const Unit& unit, const Host& host, NodeId leaf);

}  // namespace ibsh::model
