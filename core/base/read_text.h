#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace ibsh {

constexpr std::size_t longest_line = std::size_t{1} << 20U;

/// A file that several hosts write over NFS can have runs of NUL bytes.
enum class Holes { refused, allowed };

/// Visits a text file piece by piece. It may be compressed with gzip.
void read_text(const std::string& path, const std::function<void(std::string_view)>& visit,
               Holes holes = Holes::refused);

/// The first bytes of a file, after gzip; none if it cannot be read.
std::string read_start(const std::string& path, unsigned size);

}  // namespace ibsh
