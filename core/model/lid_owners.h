#pragma once

#include "model/fabric.h"

namespace ibsh::model {

/// The end ports that answer to each LID. With LMC a port has several. The planes of one port share its GUID and
/// its LIDs, and the first stands for all.
class LidOwners {
 public:
  explicit LidOwners(const Fabric& fabric);
  std::span<const PortRef> of(Lid lid) const;
  /// Whether more than one port has it, so that what is sent to it may reach the wrong one.
  bool is_shared(Lid lid) const { return of(lid).size() > 1; }

 private:
  std::vector<std::vector<PortRef>> owners_;
};

/// The first and last LID that a port answers to: it ignores the low `lmc` bits.
std::pair<Lid, Lid> lid_range(Lid base, std::uint8_t lmc);

}  // namespace ibsh::model
