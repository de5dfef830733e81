#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace ibsh {

/// For text too large to hold as a TextFile; it may be compressed with gzip. `visit` gets each line, and whether that
/// has its line end. An Error from it gains the file and line.
void stream_lines(const std::string& path, const std::function<void(std::string_view, bool is_ended)>& visit);

}  // namespace ibsh
