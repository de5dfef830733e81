#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace ibsh::commands {

/// The values in a program's lines of "Name:....value" or "name: value". A line without a name has the empty one.
using Printed = std::map<std::string, std::string, std::less<>>;

/// Runs a program from PATH, without a shell, for at most 20 s. None if it is not installed; fails if it does.
std::optional<Printed> run_other_tool(const std::vector<std::string>& words);

}  // namespace ibsh::commands
