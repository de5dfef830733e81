#include "base/ids.h"

#include <arpa/inet.h>
#include <endian.h>

#include <algorithm>

#include "base/error.h"
#include "base/number.h"
#include "base/text.h"

namespace ibsh {

DirectedRoute DirectedRoute::then(PortNumber port) const {
  if (is_full()) fail(ErrorKind::value, "a directed route has at most {} hops", most_hops);
  DirectedRoute longer = *this;
  longer.hops_[longer.count_++] = port;
  return longer;
}

std::string to_string(Guid guid) { return fmt::format("{:#018x}", guid.value); }

std::string to_string(const Gid& gid) {
  const std::array<std::uint64_t, 2> raw{htobe64(gid.prefix), htobe64(gid.guid.value)};
  std::array<char, INET6_ADDRSTRLEN> text{};
  inet_ntop(AF_INET6, raw.data(), text.data(), text.size());
  return text.data();
}

std::string to_string(const DirectedRoute& route) {
  std::string text = "dr:0";
  for (const PortNumber port : route.hops()) text += fmt::format(",{}", port);
  return text;
}

std::optional<Guid> try_parse_guid(std::string_view text) {
  constexpr std::size_t guid_digits = 16;
  std::string digits = lowercase(trim(text));
  const auto groups = split(digits, ':');
  if (groups.size() == 4 && std::ranges::all_of(groups, [](auto group) { return group.size() == 4; })) {
    std::erase(digits, ':');
  }
  if (!digits.starts_with("0x") && digits.size() != guid_digits) return std::nullopt;
  const auto value = try_parse_number(digits, Radix::hex);
  return value ? std::optional(Guid{*value}) : std::nullopt;
}

std::optional<Gid> try_parse_gid(std::string_view text) {
  text = trim(text);
  if (const auto halves = split(text, ':'); halves.size() == 2) {
    const auto prefix = try_parse_number(halves[0], Radix::hex);
    const auto guid = try_parse_number(halves[1], Radix::hex);
    return prefix && guid ? std::optional(Gid{*prefix, Guid{*guid}}) : std::nullopt;
  }
  std::array<std::uint64_t, 2> raw{};
  if (inet_pton(AF_INET6, printable(text).c_str(), raw.data()) != 1) return std::nullopt;
  return Gid{be64toh(raw[0]), Guid{be64toh(raw[1])}};
}

}  // namespace ibsh
