#include "shell/command_words.h"

namespace ibsh::shell {
namespace {

/// The end of the word in braces or quotes that starts at `start`; the line's size if it is not closed.
std::size_t closing_of(std::string_view line, std::size_t start) {
  const bool is_braced = line[start] == '{';
  int depth = 1;
  for (std::size_t i = start + 1; i < line.size(); ++i) {
    if (line[i] == '\\') {
      ++i;
    } else if (is_braced && line[i] == '{') {
      ++depth;
    } else if (line[i] == (is_braced ? '}' : '"') && --depth == 0) {
      return i;
    }
  }
  return line.size();
}

/// An open brace starts either a name with spaces, as an argument of `ib`, or a body.
bool takes_names(const CommandWords& command) { return !command.before.empty() && command.before.front() == "ib"; }

}  // namespace

CommandWords split_command(std::string_view line) {
  std::vector<CommandWords> open(1);
  for (std::size_t i = 0; i < line.size(); ++i) {
    CommandWords& command = open.back();
    const char c = line[i];
    const bool opens_group = i == command.last_start && (c == '{' || c == '"');
    const std::size_t closing = opens_group ? closing_of(line, i) : 0;
    if (opens_group && (closing < line.size() || takes_names(command))) {
      command.last = line.substr(i + 1, closing - i - 1);
      i = closing;
    } else if (c == '[' || (opens_group && c == '{')) {
      open.push_back({.last_start = i + 1});
    } else if (c == ']' && open.size() > 1) {
      open.pop_back();
    } else if (c == ';' || c == '\n') {
      command = {.last_start = i + 1};
    } else if (c == ' ' || c == '\t') {
      if (i > command.last_start) command.before.push_back(command.last);
      command.last.clear();
      command.last_start = i + 1;
    } else if (c != '\\') {
      command.last += c;
    } else if (i + 1 < line.size()) {
      command.last += line[++i];
    }
  }
  return open.back();
}

std::string escape_word(std::string_view text) {
  std::string word;
  for (const char c : text) {
    if (std::string_view(" \t\"$;[\\]{}").find(c) != std::string_view::npos) word += '\\';
    word += c;
  }
  return word;
}

}  // namespace ibsh::shell
