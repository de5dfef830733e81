#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ibsh::shell {

/// The innermost command of an unfinished line, split without running any of it.
struct CommandWords {
  std::vector<std::string> before;  ///< the whole words, unquoted
  std::string last;                 ///< the word being typed, unquoted
  std::size_t last_start = 0;       ///< where that starts in the line
};

CommandWords split_command(std::string_view line);

/// `text` as one Tcl word in which nothing is substituted.
std::string escape_word(std::string_view text);

}  // namespace ibsh::shell
