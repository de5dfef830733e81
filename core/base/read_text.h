#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace ibsh {

/// Visits a text file piece by piece. It may be compressed with gzip.
void read_text(const std::string& path, const std::function<void(std::string_view)>& visit);

}  // namespace ibsh
