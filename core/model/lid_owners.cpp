#include "model/lid_owners.h"

#include "model/planes.h"

namespace ibsh::model {

std::pair<Lid, Lid> lid_range(Lid base, std::uint8_t lmc) {
  const unsigned low_bits = (1U << lmc) - 1;
  return {Lid{static_cast<std::uint16_t>(base.value & ~low_bits)},
          Lid{static_cast<std::uint16_t>(base.value | low_bits)}};
}

LidOwners::LidOwners(const Fabric& fabric) {
  for (const NodeId id : fabric.nodes_in_order()) {
    const auto& ports = fabric.nodes[id].ports;
    for (std::size_t number = 0; number < ports.size(); ++number) {
      const Port& port = ports[number];
      if (!port.lid) continue;
      const auto [first, last] = lid_range(*port.lid, port.lmc);
      if (last.value >= owners_.size()) owners_.resize(last.value + 1U);
      for (unsigned lid = first.value; lid <= last.value; ++lid) {
        const PortRef at{id, static_cast<PortNumber>(number)};
        if (owners_[lid].empty() || !is_same_port(fabric, owners_[lid].back(), at)) owners_[lid].push_back(at);
      }
    }
  }
}

std::span<const PortRef> LidOwners::of(Lid lid) const {
  return lid.value < owners_.size() ? std::span(owners_[lid.value]) : std::span<const PortRef>();
}

}  // namespace ibsh::model
