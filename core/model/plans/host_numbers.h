#pragma once

#include <map>
#include <span>

#include "model/fabric.h"

namespace ibsh::model {

/// What a sheet means by a host's port 5. Both ways keep the adapters in order, so that neither can explain away a
/// swap.
enum class Numbering {
  by_name,  ///< mlx5_4 or HCA-5
  by_rank,  ///< the fifth port that such hosts have on this fabric, where the names have gaps or no numbers
};

class HostNumbers {
 public:
  explicit HostNumbers(const Fabric& fabric);

  /// The ports of a host by their numbers. `highest` is the highest number that the sheet gives it.
  std::map<unsigned, PortRef> ports_of(std::span<const NodeId> adapters, Numbering numbering, unsigned highest);

 private:
  using Slot = std::pair<std::string, PortNumber>;
  using Slots = std::vector<Slot>;

  Slots slots_of(std::span<const NodeId> adapters) const;
  const Slots& whole_set_for(const Slots& own, unsigned highest);

  const Fabric& fabric_;
  std::map<Slots, std::size_t> hosts_by_slots_;
  std::map<std::pair<Slots, unsigned>, Slots> whole_sets_;
};

/// The port by which an adapter is on the fabric, or its first.
PortNumber first_cabled_port(const Node& adapter);

}  // namespace ibsh::model
