#include "routing/table_changes.h"

namespace ibsh::routing {

std::vector<std::uint16_t> differences(const model::Forwarding& live, const model::Forwarding& planned,
                                       const model::LidOwners& owners, const std::set<std::uint16_t>& groups) {
  std::vector<std::uint16_t> lids;
  for (std::size_t place = 1; place < planned.lft.size(); ++place) {
    const auto lid = static_cast<std::uint16_t>(place);
    if (live.out_port(lid) != planned.lft[lid] && live.knows(lid) && !owners.of(Lid{lid}).empty()) lids.push_back(lid);
  }
  for (const std::uint16_t mlid : groups) {
    if (live.knows(mlid) && !std::ranges::equal(live.out_ports(mlid), planned.out_ports(mlid))) lids.push_back(mlid);
  }
  return lids;
}

std::uint64_t changed_entries(const model::Fabric& before, const model::Fabric& after) {
  std::uint64_t count = 0;
  for (model::NodeId id = 0; id < before.nodes.size(); ++id) {
    const model::Forwarding& old = tables_of(before.nodes[id]);
    const model::Lft& lft = tables_of(after.nodes[id]).lft;
    for (std::size_t lid = 0; lid < std::min(lft.size(), old.lft.size()); ++lid)
      count += lft[lid] != wire::no_route && lft[lid] != old.lft[lid] && old.knows(static_cast<std::uint16_t>(lid))
                   ? 1U
                   : 0U;
  }
  return count;
}

}  // namespace ibsh::routing
