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

/// What went through `grep --color` or was logged from a terminal has colour codes, even inside a word.
inline std::string without_colour(std::string text) {
  if (text.find('\033') == std::string::npos) return text;
  std::string plain;
  std::string_view rest = text;
  for (std::size_t at = 0; (at = rest.find("\033[")) != std::string_view::npos;) {
    const std::size_t letter = rest.find_first_not_of("0123456789;:", at + 2);
    if (letter == std::string_view::npos) break;
    // grep follows each colour with "erase to the end of the line".
    const bool is_colour = rest[letter] == 'm' || rest[letter] == 'K';
    plain.append(rest.substr(0, is_colour ? at : letter));
    rest.remove_prefix(is_colour ? letter + 1 : letter);
  }
  return plain.append(rest);
}

}  // namespace ibsh
