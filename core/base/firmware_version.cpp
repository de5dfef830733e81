#include "base/firmware_version.h"

#include <fmt/format.h>

#include <array>

#include "base/number.h"
#include "base/text.h"

namespace ibsh {

std::string to_string(const FirmwareVersion& version) {
  return fmt::format("{}.{}.{:04}", version.major, version.minor, version.sub_minor);
}

std::optional<FirmwareVersion> try_parse_firmware_version(std::string_view text) {
  const auto words = split(text, '.');
  std::array<std::uint32_t, 3> parts{};
  if (words.size() != parts.size()) return std::nullopt;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const auto number = try_parse_number(words[i]);
    if (!number || *number > all_ones(32)) return std::nullopt;
    parts[i] = static_cast<std::uint32_t>(*number);
  }
  return FirmwareVersion{parts[0], parts[1], parts[2]};
}

}  // namespace ibsh
