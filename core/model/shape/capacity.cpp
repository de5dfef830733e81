#include "model/shape/capacity.h"

namespace ibsh::model {
namespace {

void add_links(Capacity& sum, const Fabric& fabric, const std::vector<Link>& links) {
  sum.links += links.size();
  for (const Link& link : links) {
    const auto gbps = nominal_gbps(rate_of(fabric, link));
    sum.gbps = sum.gbps && gbps ? std::optional(*sum.gbps + *gbps) : std::nullopt;
  }
}

std::optional<double> ratio_of(const Capacity& down, const Capacity& up) {
  if (up.links == 0) return std::nullopt;
  return down.gbps && up.gbps ? *down.gbps / *up.gbps : static_cast<double>(down.links) / static_cast<double>(up.links);
}

}  // namespace

std::vector<TierCapacity> capacity_by_tier(const Fabric& fabric, const Shape& shape) {
  std::vector<TierCapacity> tiers;
  for (const auto& row : shape.rows) {
    TierCapacity& tier = tiers.emplace_back();
    for (const NodeId id : row) {
      const Cables cables = cables_of(fabric, shape.tiers, id);
      add_links(tier.down, fabric, cables.down);
      add_links(tier.up, fabric, cables.up);
      tier.level_links += cables.level.size();
      Capacity down;
      Capacity up;
      add_links(down, fabric, cables.down);
      add_links(up, fabric, cables.up);
      if (const auto ratio = ratio_of(down, up); ratio > tier.worst) {
        tier.worst = ratio;
        tier.worst_switch = id;
      }
    }
    tier.level_links /= 2;
    tier.oversubscription = ratio_of(tier.down, tier.up);
    // Then the worst is a switch with no uplink of its own, which has no ratio.
    if (tier.worst.value_or(0) + 1e-9 < tier.oversubscription) tier.worst.reset();
  }
  return tiers;
}

}  // namespace ibsh::model
