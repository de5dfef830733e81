#pragma once

#include <string>
#include <string_view>

namespace ibsh {

/// What was copied from a mail, a web page or a spreadsheet has no-break spaces.
inline std::string with_plain_spaces(std::string_view text) {
  constexpr std::string_view no_break_space = "\xc2\xa0";
  std::string plain;
  for (std::size_t at = 0; (at = text.find(no_break_space)) != std::string_view::npos;) {
    plain.append(text.substr(0, at)).push_back(' ');
    text.remove_prefix(at + no_break_space.size());
  }
  return plain.append(text);
}

}  // namespace ibsh
