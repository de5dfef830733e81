#include "model/files/plan_columns.h"

#include <algorithm>
#include <cctype>
#include <set>

#include "base/text.h"

namespace ibsh::model {
namespace {

using Words = std::set<std::string>;

/// "Source Port", "source_port" and "SourcePort" give the same.
Words words_in(std::string_view heading) {
  std::string spaced;
  for (const char c : lowercase(heading)) spaced += std::isalnum(static_cast<unsigned char>(c)) != 0 ? c : ' ';
  for (const std::string_view joined : {"port", "name", "device", "node", "switch", "host"}) {
    const std::size_t at = spaced.find(joined);
    if (at != std::string::npos) spaced.replace(at, joined.size(), ' ' + std::string(joined) + ' ');
  }
  Words words;
  for (const std::string_view word : split(spaced, ' ')) {
    if (!word.empty()) words.emplace(word);
  }
  return words;
}

Words without(Words words, const Words& unwanted) {
  std::erase_if(words, [&](const std::string& word) { return unwanted.contains(word); });
  return words;
}

bool has_any(const Words& words, const Words& wanted) { return without(words, wanted).size() < words.size(); }

bool is_port(const Words& words) {
  return words.contains("port") &&
         !has_any(words, {"guid", "lid", "type", "speed", "width", "rate", "state", "status", "count", "s"});
}

/// The column that names the node of this port column. Of equally good ones, it is the nearest before it.
std::optional<std::size_t> name_column(const std::vector<Words>& headings, std::size_t port) {
  const Words fillers{"port", "number", "no", "num", "nr", "name", "description", "desc"};
  const Words nouns{"device", "node", "host", "switch", "hca", "adapter", "server", "system", "end"};
  const Words side = without(headings[port], fillers);
  std::vector<std::size_t> nearest;
  for (std::size_t column = port; column-- > 0;) nearest.push_back(column);
  for (std::size_t column = port + 1; column < headings.size(); ++column) nearest.push_back(column);
  std::erase_if(nearest, [&](std::size_t column) { return headings[column].empty() || is_port(headings[column]); });

  for (const Words& ignored : {Words{}, nouns, Words{"guid", "node"}}) {
    // A bare "Port" says nothing of whose it is, other than by its place.
    if (side.empty()) break;
    for (const std::size_t column : nearest) {
      const Words own = without(headings[column], fillers);
      if (!own.empty() && without(own, ignored) == without(side, ignored)) return column;
    }
  }
  return port > 0 && !nearest.empty() && nearest.front() == port - 1 ? std::optional(port - 1) : std::nullopt;
}

}  // namespace

std::optional<PlanColumns> find_plan_columns(std::span<const std::string> headings) {
  std::vector<Words> words;
  std::ranges::transform(headings, std::back_inserter(words), words_in);
  PlanColumns columns;
  std::size_t ends = 0;
  for (std::size_t column = 0; column < words.size(); ++column) {
    const Words bare = without(words[column], {"link", "expected", "planned"});
    if (bare.size() == 1 && has_any(bare, {"rate", "width", "speed"})) columns.rates.push_back(column);
    if (!is_port(words[column])) continue;
    const auto name = name_column(words, column);
    if (!name || ends == columns.ends.size()) return std::nullopt;
    columns.ends[ends++] = {*name, column};
  }
  if (ends < columns.ends.size() || columns.ends[0].name == columns.ends[1].name) return std::nullopt;
  return columns;
}

}  // namespace ibsh::model
