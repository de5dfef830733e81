#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/value.h"

namespace ibsh {

/// A value on one line: lists are words, nested ones in braces, and what is unknown reads `unknown`.
std::string cell_text(const Value& value, std::string_view unknown);

/// The keys of all the records among `rows`, in the order of their first appearance.
std::vector<std::string_view> column_keys(std::span<const Value> rows);

}  // namespace ibsh
