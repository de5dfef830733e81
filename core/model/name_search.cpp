#include "model/name_search.h"

#include <algorithm>
#include <unordered_map>

#include "base/number.h"
#include "base/text.h"
#include "model/names.h"

namespace ibsh::model {
namespace {

/// What a node answers to besides its whole name.
std::vector<std::string> other_names(const Node& node) {
  std::vector<std::string> names{std::string(host_name(node.name)), short_name(node)};
  if (node.description && *node.description != node.name) names.push_back(printable(*node.description));
  if (const auto host = host_of(node)) {
    names.emplace_back(*host);
    names.emplace_back(host->substr(0, host->find('.')));
    if (!adapter_name(node).empty()) names.push_back(fmt::format("{}/{}", *host, adapter_name(node)));
  }
  return names;
}

/// The lengths at which the node's part of `text` may end: all of it, or before one of its last slashes.
std::vector<std::size_t> node_part_lengths(std::string_view text) {
  constexpr std::size_t most_label_parts = 4;
  std::vector<std::size_t> lengths{text.size()};
  while (lengths.size() <= most_label_parts) {
    const std::size_t slash = text.substr(0, lengths.back()).rfind('/');
    if (slash == std::string_view::npos || slash == 0) break;
    lengths.push_back(slash);
  }
  return lengths;
}

/// What `rest`, which is empty or starts with a slash, may mean on this node.
std::vector<Match> matches_on(const Fabric& fabric, NodeId id, std::string_view rest) {
  if (rest.empty()) return {{id, std::nullopt}};
  rest.remove_prefix(1);
  if (rest.find_first_not_of("0123456789") == std::string_view::npos) {
    const auto number = try_parse_number(rest);
    if (!number || *number > 255) return {};
    return {{id, static_cast<PortNumber>(*number)}};
  }
  auto ports = ports_in_cage(fabric.nodes[id], rest);
  // "1/2" is cage 2, and also the second port of cage 1 without the leading "1/".
  const auto labelled = port_at_label(fabric.nodes[id], rest);
  if (labelled && std::ranges::count(ports, *labelled) == 0) ports.insert(ports.begin(), *labelled);
  std::vector<Match> found;
  found.reserve(ports.size());
  for (const PortNumber port : ports) found.push_back({id, port});
  return found;
}

using NodesByName = std::unordered_map<std::string, std::vector<NodeId>>;

template <class Equal>
std::vector<Match> match_name(const Fabric& fabric, const NodesByName& candidates, std::string_view text, Equal equal) {
  std::vector<Match> whole;
  std::vector<Match> partial;
  for (const std::size_t length : node_part_lengths(text)) {
    const std::string_view name = text.substr(0, length);
    const auto is_name = [&](std::string_view other) { return equal(other, name); };
    for (const NodeId id : candidates.at(lowercase(name))) {
      const bool is_whole = is_name(fabric.nodes[id].name);
      if (!is_whole && std::ranges::none_of(other_names(fabric.nodes[id]), is_name)) continue;
      for (const Match& match : matches_on(fabric, id, text.substr(length)))
        (is_whole ? whole : partial).push_back(match);
    }
  }
  // A whole name wins, but an adapter that calls itself "leaf1/2" must not stand in for that switch's port.
  std::erase_if(partial, [&](const Match& match) { return std::ranges::count(whole, match.port, &Match::port) > 0; });
  whole.insert(whole.end(), partial.begin(), partial.end());
  return whole;
}

}  // namespace

std::vector<std::vector<Match>> search_names(const Fabric& fabric, std::span<const std::string> texts) {
  NodesByName candidates;
  for (const std::string& text : texts) {
    for (const std::size_t length : node_part_lengths(text)) candidates[lowercase(text.substr(0, length))];
  }
  for (NodeId id = 0; id < fabric.nodes.size(); ++id) {
    auto names = other_names(fabric.nodes[id]);
    names.push_back(fabric.nodes[id].name);
    for (const std::string& name : names) {
      const auto wanted = name.empty() ? candidates.end() : candidates.find(lowercase(name));
      if (wanted == candidates.end()) continue;
      if (wanted->second.empty() || wanted->second.back() != id) wanted->second.push_back(id);
    }
  }
  std::vector<std::vector<Match>> found;
  for (const std::string& text : texts) {
    found.push_back(match_name(fabric, candidates, text, std::equal_to<>()));
    if (found.back().empty()) found.back() = match_name(fabric, candidates, text, equal_ignoring_case);
  }
  return found;
}

std::string_view without_port(std::string_view text) {
  std::string_view node = text;
  for (const std::size_t length : node_part_lengths(text)) {
    const std::string_view rest = text.substr(length);
    if (rest.size() > 1 && rest.find_first_not_of("0123456789/swp") == std::string_view::npos)
      node = text.substr(0, length);
  }
  return node;
}

}  // namespace ibsh::model
