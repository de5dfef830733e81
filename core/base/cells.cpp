#include "base/cells.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/stop_point.h"
#include "base/text.h"

namespace ibsh {

std::string cell_text(const Value& value, std::string_view unknown) {
  stop_point();
  if (const auto* flag = value.as<bool>()) return *flag ? "true" : "false";
  if (const auto* count = value.as<std::uint64_t>()) return std::to_string(*count);
  if (const auto* real = value.as<double>()) return fmt::format("{}", *real);
  if (const auto* text = value.as<std::string>()) return printable(*text);
  if (value.is_unknown()) return std::string(unknown);

  std::vector<std::string> words;
  const auto add = [&](const Value& item) {
    const std::string word = cell_text(item, unknown);
    words.push_back(word.empty() || word.find(' ') != std::string::npos ? '{' + word + '}' : word);
  };
  if (const auto* list = value.as<List>()) std::ranges::for_each(*list, add);
  if (const auto* record = value.as<Record>()) {
    for (const Member& member : *record) {
      words.push_back(member.key);
      add(member.value);
    }
  }
  return join(words, " ");
}

std::vector<std::string_view> column_keys(std::span<const Value> rows) {
  std::vector<std::string_view> keys;
  for (const Value& row : rows) {
    const auto* record = row.as<Record>();
    if (record == nullptr) continue;
    for (const Member& member : *record) {
      if (std::ranges::find(keys, member.key) == keys.end()) keys.emplace_back(member.key);
    }
  }
  return keys;
}

}  // namespace ibsh
