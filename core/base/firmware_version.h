#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ibsh {

struct FirmwareVersion {
  std::uint32_t major = 0;
  std::uint32_t minor = 0;
  std::uint32_t sub_minor = 0;
  auto operator<=>(const FirmwareVersion&) const = default;
};

std::string to_string(const FirmwareVersion& version);  ///< 27.2012.1010
std::optional<FirmwareVersion> try_parse_firmware_version(std::string_view text);

}  // namespace ibsh
