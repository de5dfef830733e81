#pragma once

#include "base/value.h"
#include "sa/reader.h"

namespace ibsh::sa {

struct GroupMember {
  Gid gid;
  Value join_state;                  ///< the SA tells it only to those who have the SM_Key
  std::optional<model::PortRef> at;  ///< in the reader's fabric
};

struct Group {
  std::vector<std::uint8_t> record;  ///< an MCMemberRecord
  /// In the fabric's order; those that the sweep did not find come last. None if the SA does not tell.
  std::optional<std::vector<GroupMember>> members;
};

/// The multicast groups that match, by MLID.
std::vector<Group> read_groups(SaReader& sa, const mgmt::SaQuery& query);

}  // namespace ibsh::sa
