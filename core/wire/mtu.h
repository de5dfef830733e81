#pragma once

#include <cstdint>
#include <optional>

namespace ibsh::wire {

constexpr unsigned highest_mtu_code = 5;

/// The bytes that an MTU code stands for; none for a code without a meaning.
constexpr std::optional<unsigned> mtu_bytes(std::uint64_t code) {
  return code >= 1 && code <= highest_mtu_code ? std::optional(128U << code) : std::nullopt;
}

}  // namespace ibsh::wire
