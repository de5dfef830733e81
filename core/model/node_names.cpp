#include "model/node_names.h"

#include "base/error.h"
#include "base/text.h"

namespace ibsh::model {
namespace {

/// The name in what follows a GUID: in quotes, or up to a comment.
std::string_view name_in(std::string_view rest) {
  if (!rest.starts_with('"')) return trim(rest.substr(0, rest.find('#')));
  // Names and comments may hold quotes too. A name ends at one that only a comment follows, with its own in pairs.
  std::optional<std::string_view> name;
  for (std::size_t end = rest.find('"', 1); end != std::string_view::npos; end = rest.find('"', end + 1)) {
    const std::string_view after = trim(rest.substr(end + 1));
    if (!after.empty() && !after.starts_with('#')) continue;
    name = rest.substr(1, end - 1);
    if (std::ranges::count(*name, '"') % 2 == 0) break;
  }
  if (!name) fail(ErrorKind::file, "the name must end in a quote, with nothing but a # comment after it");
  return *name;
}

}  // namespace

std::string_view first_word(std::string_view line) { return line.substr(0, line.find_first_of(" \t,;\"#")); }

std::string_view name_after_first_word(std::string_view line) {
  return name_in(line.substr(std::min(line.find_first_not_of(" \t,;", first_word(line).size()), line.size())));
}

NodeNames::NodeNames(const TextFile& map, Monitor& monitor) {
  map.for_each_line([&](std::string_view line, std::size_t number) {
    if (line.starts_with('#')) return;
    const auto guid = try_parse_guid(first_word(line));
    if (!guid) fail(ErrorKind::file, "expected a GUID and a name, as in 0x0002c90300080e84 \"leaf1\", or a # comment");
    const std::string_view name = name_after_first_word(line);
    if (name.empty()) {
      monitor.warn(fmt::format("{}, line {}: {} has no name", map.name, number, to_string(*guid)));
    } else if (const auto [entry, added] = names_.emplace(*guid, name); !added && entry->second != name) {
      monitor.warn(fmt::format("{}, line {}: {} keeps its first name, {}", map.name, number, to_string(*guid),
                               quote(entry->second)));
    }
  });
  if (names_.empty()) monitor.warn(fmt::format("{} names no node", map.name));
}

std::string NodeNames::name(Guid guid, const std::optional<std::string>& description) const {
  if (const auto mapped = names_.find(guid); mapped != names_.end()) return printable(mapped->second);
  return description && !trim(*description).empty() ? printable(*description) : to_string(guid);
}

std::vector<Guid> NodeNames::guids_named(std::string_view name) const {
  std::vector<Guid> guids;
  for (const auto& [guid, mapped] : names_) {
    if (printable(mapped) == name) guids.push_back(guid);
  }
  return guids;
}

void NodeNames::apply(Fabric& fabric) const {
  for (Node& node : fabric.nodes) node.name = name(node.guid, node.description);
}

}  // namespace ibsh::model
