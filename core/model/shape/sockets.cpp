#include "model/shape/sockets.h"

#include <algorithm>

#include "model/pairing.h"

namespace ibsh::model {

Sockets::Sockets(const Fabric& fabric) : fabric_(fabric), unread_(open_ends(fabric)) {}

bool Sockets::is_vacant(PortRef at) const {
  // On these switches the last port is the aggregation node's, even where SHARP is off.
  constexpr std::array<PortNumber, 4> inner_ports{41, 65, 81, 129};
  const PortNumber last = fabric_.nodes[at.node].port_count();
  if (at.port == 0 || at.port > last) return false;
  const bool is_inner =
      at.port == last && fabric_.nodes[at.node].device_id.value_or(0) != 0 && std::ranges::count(inner_ports, last) > 0;
  return !is_inner && !fabric_.port(at).peer && !unread_.contains(at);
}

std::vector<PortNumber> Sockets::vacant_ports(NodeId id) const {
  std::vector<PortNumber> numbers;
  for (unsigned number = 1; number <= fabric_.nodes[id].port_count(); ++number) {
    if (is_vacant({id, static_cast<PortNumber>(number)})) numbers.push_back(static_cast<PortNumber>(number));
  }
  return numbers;
}

bool Sockets::has_unread_port(NodeId id) const {
  const auto next = unread_.lower_bound({id, 0});
  return next != unread_.end() && next->node == id;
}

}  // namespace ibsh::model
