#include "checks/silence.h"

#include <fnmatch.h>

#include "base/error.h"
#include "base/text.h"
#include "model/node_names.h"
#include "model/target.h"

namespace ibsh::checks {

const std::string& known_code(std::string_view word, std::span<const std::string> codes) {
  const auto found =
      std::ranges::find_if(codes, [&](const std::string& code) { return equal_ignoring_case(code, word); });
  if (found != codes.end()) return *found;
  const std::string near = suggest(word, codes);
  fail(ErrorKind::value, "there is no check {}{}", quote(word),
       near.empty() ? "; there are " + join(codes, ", ") : near);
}

namespace {

bool matches(std::string_view pattern, const std::string& name) {
  return pattern == name || fnmatch(std::string(pattern).c_str(), name.c_str(), FNM_NOESCAPE) == 0;
}

/// Whether `text` stands for the name, the host name or a GUID of this place's node, alone or with its port.
bool is_named(const model::Fabric& fabric, const Place& place, std::string_view text) {
  const model::Node& node = fabric.nodes[place.node];
  const auto is_node = [&](std::string_view name) {
    const auto guid = try_parse_guid(name);
    return matches(name, node.name) || matches(name, std::string(model::host_name(node.name))) ||
           (guid && (guid == node.guid || (place.port && guid == node.ports[*place.port].guid)));
  };
  const std::string suffix = place.port ? fmt::format("/{}", *place.port) : "";
  return is_node(text) || (text.ends_with(suffix) && is_node(text.substr(0, text.size() - suffix.size())));
}

bool is_named(const AbsentNode& node, std::string_view text) {
  const std::string suffix = node.port ? fmt::format("/{}", *node.port) : "";
  if (text.ends_with(suffix)) text.remove_suffix(suffix.size());
  return matches(text, node.name) || matches(text, std::string(model::host_name(node.name))) ||
         try_parse_guid(text) == node.guid;
}

}  // namespace

void Silence::add(const TextFile& file, std::span<const std::string> codes) {
  file.for_each_line([&](std::string_view line, std::size_t /*number*/) {
    if (line.starts_with('#')) return;
    const std::string_view word = model::first_word(line);
    const std::string_view place = model::name_after_first_word(line);
    if (word == "*" && place.find_first_not_of('*') == std::string_view::npos)
      fail(ErrorKind::file, "* without a place would silence everything");
    rules_.push_back({word == "*" ? "*" : known_code(word, codes), printable(place)});
  });
}

std::size_t Silence::apply(const model::Fabric& fabric, std::vector<Finding>& findings) const {
  return std::erase_if(findings, [&](const Finding& finding) {
    return std::ranges::any_of(rules_, [&](const Rule& rule) {
      if (rule.code != "*" && rule.code != finding.code) return false;
      const auto is_meant = [&](const std::optional<Place>& place) {
        return place && is_named(fabric, *place, rule.place);
      };
      if (finding.absent_peer && is_named(*finding.absent_peer, rule.place)) return true;
      // A rule for one place must not hide the others that a finding stands for.
      return rule.place.empty() || (!finding.stands_for_more && (is_meant(finding.at) || is_meant(finding.peer)));
    });
  });
}

}  // namespace ibsh::checks
