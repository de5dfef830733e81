#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

namespace ibsh {

/// Visits a file's bytes piece by piece.
void read_file(const std::string& path, const std::function<void(std::span<const std::uint8_t>)>& visit);

}  // namespace ibsh
