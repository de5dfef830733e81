#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace ibsh {

/// Visits a file's bytes piece by piece.
void read_file(const std::string& path, const std::function<void(std::span<const std::uint8_t>)>& visit);

/// A whole file. Fails if it has more than `most` bytes.
std::vector<std::uint8_t> read_bytes(const std::string& path, std::size_t most);

}  // namespace ibsh
