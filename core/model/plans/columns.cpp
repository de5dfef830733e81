#include "model/plans/columns.h"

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
  for (const std::string_view joined :
       {"port", "name", "device", "node", "switch", "host", "rack", "type", "location"}) {
    const std::size_t at = spaced.find(joined);
    if (at != std::string::npos) spaced.replace(at, joined.size(), ' ' + std::string(joined) + ' ');
  }
  Words words;
  for (const std::string_view word : split(spaced, ' ')) {
    if (!word.empty()) words.emplace(word);
  }
  // An NDT file's first heading may start with "#Fields:".
  words.erase("fields");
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

/// The two columns of ports. Beside those there may be labels, and a host's may be headed by its adapter alone.
std::vector<std::size_t> port_columns(const std::vector<Words>& headings) {
  std::vector<std::size_t> ports;
  for (std::size_t column = 0; column < headings.size(); ++column) {
    if (is_port(headings[column])) ports.push_back(column);
  }
  if (ports.size() > 2) std::erase_if(ports, [&](std::size_t column) { return headings[column].contains("label"); });
  for (std::size_t column = 1; column < headings.size() && ports.size() == 1; ++column) {
    const Words bare = without(headings[column], {"host", "node", "server"});
    if (bare.size() == 1 && has_any(bare, {"hca", "adapter", "interface", "nic"})) ports.push_back(column);
  }
  std::ranges::sort(ports);
  return ports;
}

std::vector<std::size_t> columns_with(const std::vector<Words>& headings, const Words& wanted) {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < headings.size(); ++column) {
    if (has_any(headings[column], wanted)) columns.push_back(column);
  }
  return columns;
}

/// The column that names the node of this port column. Of equally good ones, it is the nearest before it.
std::optional<std::size_t> name_column(const std::vector<Words>& headings, std::size_t port,
                                       std::optional<std::size_t> taken) {
  const Words fillers{"port", "number", "no", "num", "nr", "name", "description", "desc"};
  const Words nouns{"device", "node", "host", "switch", "hca", "adapter", "server", "system", "end"};
  const Words side = without(headings[port], fillers);
  std::vector<std::size_t> nearest;
  for (std::size_t column = port; column-- > 0;) nearest.push_back(column);
  for (std::size_t column = port + 1; column < headings.size(); ++column) nearest.push_back(column);
  std::erase_if(nearest, [&](std::size_t column) {
    return column == taken || headings[column].empty() || is_port(headings[column]);
  });

  for (const Words& ignored : {Words{}, nouns, Words{"guid", "node"}}) {
    // A bare "Port" says nothing of whose it is, other than by its place.
    if (side.empty()) break;
    for (const std::size_t column : nearest) {
      const Words own = without(headings[column], fillers);
      if (!own.empty() && without(own, ignored) == without(side, ignored)) return column;
    }
  }
  if (port > 0 && std::ranges::count(nearest, port - 1) > 0) return port - 1;
  const bool is_name_next = std::ranges::count(nearest, port + 1) > 0 && has_any(headings[port + 1], nouns);
  return is_name_next ? std::optional(port + 1) : std::nullopt;
}

}  // namespace

std::optional<PlanColumns> find_plan_columns(std::span<const std::string> headings) {
  std::vector<Words> words;
  std::ranges::transform(headings, std::back_inserter(words), words_in);
  const auto ports = port_columns(words);
  PlanColumns columns;
  if (ports.size() != columns.ends.size()) return std::nullopt;
  for (std::size_t end = 0; end < ports.size(); ++end) {
    const auto name = name_column(words, ports[end], end > 0 ? std::optional(columns.ends[0].name) : std::nullopt);
    if (!name) return std::nullopt;
    columns.ends[end] = {*name, ports[end]};
  }
  for (std::size_t column = 0; column < words.size(); ++column) {
    const Words bare = without(words[column], {"link", "expected", "planned", "gb", "gbps", "mb", "mbps", "s"});
    if (bare.size() == 1 && has_any(bare, {"rate", "width", "speed"})) columns.rates.push_back(column);
    if (words[column] == Words{"link", "type"}) columns.link_type = column;
  }
  const auto units = columns_with(words, {"u", "ru", "unit", "height", "elevation"});
  if (!units.empty()) columns.unit = units.front();
  columns.racks = columns_with(words, {"rack", "cabinet"});
  std::erase_if(columns.racks, [&](std::size_t column) { return std::ranges::count(units, column) > 0; });
  const auto locations = columns_with(words, {"location"});
  if (columns.racks.size() < 2 && !locations.empty() && locations.back() > columns.ends[1].name)
    columns.far_location = locations.back();
  return columns;
}

}  // namespace ibsh::model
