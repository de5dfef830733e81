#include "model/partitions.h"

#include <array>

namespace ibsh::model {

std::string to_string(Membership membership) {
  constexpr std::array names{"limited", "full", "both"};
  return names[static_cast<std::size_t>(membership)];
}

std::map<std::uint16_t, Membership> memberships_in(std::span<const std::uint16_t> p_keys) {
  std::map<std::uint16_t, Membership> memberships;
  for (const std::uint16_t p_key : p_keys) {
    const Membership kind = wire::is_full_member(p_key) ? Membership::full : Membership::limited;
    const auto [entry, is_new] = memberships.try_emplace(wire::partition_of(p_key), kind);
    if (entry->second != kind) entry->second = Membership::both;
  }
  memberships.erase(0);
  return memberships;
}

}  // namespace ibsh::model
