#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace ibsh {

/// The content of a .gz file that holds `text`.
std::vector<std::uint8_t> gzip(std::string_view text);

std::vector<std::uint8_t> deflated(std::span<const std::uint8_t> bytes);
/// Fails for a damaged zlib stream, and for one that holds more than `most` bytes.
std::vector<std::uint8_t> inflated(std::span<const std::uint8_t> stream, std::size_t most);

}  // namespace ibsh
