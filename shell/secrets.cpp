#include "shell/secrets.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace ibsh::shell {

bool may_hold_key(std::string_view code) {
  const std::string lower = lowercase(code);
  constexpr std::array words{"m_key", "m-key", "mkey", "v_key", "v-key", "vkey", "cc_key", "cc-key", "service_key"};
  return std::ranges::any_of(words, [&](const char* word) { return lower.find(word) != std::string::npos; });
}

std::string without_key_lines(std::string_view stack) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(stack, '\n'))
    lines.emplace_back(may_hold_key(line) ? "(a line that may hold a key)" : line);
  return join(lines, "\n");
}

}  // namespace ibsh::shell
