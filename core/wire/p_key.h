#pragma once

#include <cstdint>

namespace ibsh::wire {

// A P_Key names a partition in its low 15 bits. Its top bit makes the port a full member, and not a limited one.

constexpr std::uint16_t default_partition = 0x7fff;

/// 0 for an empty entry of a table.
constexpr std::uint16_t partition_of(std::uint16_t p_key) { return p_key & 0x7fffU; }
constexpr bool is_full_member(std::uint16_t p_key) { return p_key != partition_of(p_key); }
constexpr bool share_partition(std::uint16_t a, std::uint16_t b) {
  return partition_of(a) != 0 && partition_of(a) == partition_of(b);
}
constexpr std::uint16_t as_full_member(std::uint16_t p_key) { return p_key | 0x8000U; }
/// Two limited members cannot talk to each other.
constexpr bool can_talk(std::uint16_t a, std::uint16_t b) {
  return share_partition(a, b) && (is_full_member(a) || is_full_member(b));
}

}  // namespace ibsh::wire
