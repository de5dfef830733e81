#include "checks/silence.h"

#include <fnmatch.h>

#include "base/error.h"
#include "base/hostlist.h"
#include "base/text.h"
#include "model/names.h"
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

bool matches(std::string_view pattern, std::string_view name) {
  return equal_ignoring_case(pattern, name) ||
         fnmatch(std::string(pattern).c_str(), std::string(name).c_str(), FNM_NOESCAPE | FNM_CASEFOLD) == 0;
}

/// Whether `text` stands for a name, the host name or a GUID of this place's node, alone or with its port.
bool is_named(const model::Fabric& fabric, const Place& place, std::string_view text) {
  const model::Node& node = fabric.nodes[place.node];
  const auto is_node = [&](std::string_view name) {
    const auto guid = try_parse_guid(name);
    return matches(name, node.name) || matches(name, model::host_name(node.name)) || matches(name, short_name(node)) ||
           (guid && (guid == node.guid || (place.port && guid == node.ports[*place.port].guid)));
  };
  const auto is_port = [&](const std::string& port) {
    return text.ends_with('/' + port) && is_node(text.substr(0, text.size() - port.size() - 1));
  };
  return is_node(text) ||
         (place.port && (is_port(std::to_string(*place.port)) || is_port(port_label(node, *place.port))));
}

/// The names of a hostlist, or else the place as it is written.
std::vector<std::string> places_in(const std::string& text) {
  const std::size_t open = text.find('[');
  if (open == std::string_view::npos || text.find_first_of("*?") != std::string_view::npos) return {text};
  try {
    auto names = expand_hostlist(text);
    // Without a range, [12] may also be a pattern for one of two digits.
    const std::size_t close = text.find(']', open);
    if (text.substr(open, close - open).find('-') == std::string_view::npos) names.push_back(text);
    return names;
  } catch (const Error&) {
    return {text};
  }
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
    const std::string code = word == "*" ? "*" : known_code(word, codes);
    for (const std::string& each : places_in(printable(place))) rules_.push_back({code, each});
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
