#pragma once

#include "model/forwarding.h"
#include "model/lid_owners.h"

namespace ibsh::routing {

/// The LIDs whose known entries are not as planned. Those that no port has are of no account.
std::vector<std::uint16_t> differences(const model::Forwarding& live, const model::Forwarding& planned,
                                       const model::LidOwners& owners, const std::set<std::uint16_t>& groups);

/// The known unicast entries that lead elsewhere in `after`, which has the same nodes.
std::uint64_t changed_entries(const model::Fabric& before, const model::Fabric& after);

}  // namespace ibsh::routing
