#pragma once

#include <string>
#include <string_view>

#include "base/value.h"

namespace ibsh {

enum class Format { table, json, csv };

Format parse_format(std::string_view name);

// Each ends in a newline, unless it is empty.
/// With a `width`, which is a terminal's, a table is made to fit it.
std::string render_table(const Value& value, bool colour = false, std::size_t width = 0);
std::string render_json(const Value& value);
std::string render_csv(const Value& value);

/// On one line, and without a newline.
std::string render_json_line(const Value& value);

}  // namespace ibsh
