#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ibsh {

/// Valid UTF-8 that cannot steer a terminal: control characters and stray bytes become `\xNN`.
std::string printable(std::string_view bytes);

/// The same for text of several lines: newlines and tabs stay.
std::string printable_lines(std::string_view bytes);

/// `bytes`, printable, in quotes and cut to a length that suits a message.
std::string quote(std::string_view bytes);

/// The terminal columns that printable text takes.
std::size_t display_width(std::string_view text);

inline std::span<const std::uint8_t> bytes_in(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

std::string_view trim(std::string_view text);
std::string lowercase(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(std::span<const std::string> words, std::string_view separator);

/// "1 link", "2 links".
std::string counted(std::size_t count, std::string_view noun);

/// "; did you mean X or Y?" for the known words that are near `typed`; empty if none is.
std::string suggest(std::string_view typed, std::span<const std::string> known);

/// Splits a list of numbers or keywords at spaces and commas. Braces group, as in Tcl.
std::vector<std::string_view> split_list(std::string_view text);

}  // namespace ibsh
