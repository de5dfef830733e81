#pragma once

#include <string>
#include <string_view>

#include "base/value.h"

namespace ibsh {

enum class Format { table, json, csv };

Format parse_format(std::string_view name);

// Each ends in a newline, unless it is empty.
std::string render_table(const Value& value, bool colour = false);
std::string render_json(const Value& value);
std::string render_csv(const Value& value);

}  // namespace ibsh
