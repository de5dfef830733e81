#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace ibsh {

/// The content of a .gz file that holds `text`.
std::vector<std::uint8_t> gzip(std::string_view text);

}  // namespace ibsh
