#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace ibsh {

using PortNumber = std::uint8_t;

struct Guid {
  std::uint64_t value = 0;
  auto operator<=>(const Guid&) const = default;
};

struct Lid {
  static constexpr std::uint16_t last_unicast = 0xbfff;
  static constexpr std::uint16_t first_multicast = 0xc000;
  static constexpr std::uint16_t permissive = 0xffff;

  std::uint16_t value = 0;
  bool is_unicast() const { return value != 0 && value <= last_unicast; }
  auto operator<=>(const Lid&) const = default;
};

/// A LID as a port reports it: 0 and 0xffff mean that it has none.
inline std::optional<Lid> assigned_lid(std::uint16_t raw) {
  return Lid{raw}.is_unicast() ? std::optional(Lid{raw}) : std::nullopt;
}

struct Gid {
  std::uint64_t prefix = 0;
  Guid guid;
  bool operator==(const Gid&) const = default;
};

/// The exit ports from the local node to a device; empty for the local node itself.
class DirectedRoute {
 public:
  static constexpr std::size_t most_hops = 63;

  std::span<const PortNumber> hops() const { return {hops_.data(), count_}; }
  bool is_full() const { return count_ == most_hops; }
  /// This route and one hop more. Fails past `most_hops`.
  DirectedRoute then(PortNumber port) const;
  bool operator==(const DirectedRoute&) const = default;

 private:
  std::array<PortNumber, most_hops> hops_{};
  std::uint8_t count_ = 0;
};

std::string to_string(Guid guid);                   ///< 0x0002c90300080e84
std::string to_string(const Gid& gid);              ///< fe80::2:c903:8:e85
std::string to_string(const DirectedRoute& route);  ///< dr:0,1,5

/// Takes `0x2c90300080e84`, `0002c90300080e84` and sysfs's `0002:c903:0008:0e84`.
std::optional<Guid> try_parse_guid(std::string_view text);

/// Takes the IPv6 spelling, and ibis's `0xfe80000000000000:0x0002c90300080e85`.
std::optional<Gid> try_parse_gid(std::string_view text);

}  // namespace ibsh
