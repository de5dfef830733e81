#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ibsh::commands {

/// For the name of a program of infiniband-diags, ibutils or the firmware tools: a sentence that says which of our
/// commands does its job. `prefix` is how the user runs those: "ib" or "ibsh".
std::optional<std::string> advice_on_old_tool(std::string_view name, std::string_view prefix = "ib");

}  // namespace ibsh::commands
