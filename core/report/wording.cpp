#include "report/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "model/names.h"

namespace ibsh::report {

std::string escaped(std::string_view text, std::initializer_list<std::pair<char, std::string_view>> replacements) {
  std::string out;
  for (const char c : text) {
    const auto found = std::ranges::find(replacements, c, &std::pair<char, std::string_view>::first);
    if (found != replacements.end()) {
      out += found->second;
    } else {
      out += c;
    }
  }
  return out;
}

std::string html_text(std::string_view text) {
  return escaped(printable_lines(text),
                 {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}, {'\'', "&#39;"}});
}

std::string table_body(std::span<const std::string> rows) {
  constexpr std::size_t shown = 50;
  const auto first = rows.first(std::min(rows.size(), shown));
  return fmt::format("<tbody>\n{}</tbody><template>\n{}</template>", join(first, "\n"),
                     join(rows.subspan(first.size()), "\n"));
}

std::string place_text(const model::Fabric& fabric, const checks::Place& place) {
  return place.port.value_or(0) != 0 ? fabric.label({place.node, *place.port})
                                     : model::short_name(fabric.nodes[place.node]);
}

void tell_names_apart(model::Fabric& fabric) {
  std::map<std::string, unsigned> counts;
  for (const model::Node& node : fabric.nodes) ++counts[node.name];
  for (model::Node& node : fabric.nodes) {
    if (counts[node.name] > 1) node.name += fmt::format(" ({:06x})", node.guid.value & 0xffffffU);
  }
}

std::vector<unsigned> copy_numbers(const model::Fabric& fabric) {
  std::map<Guid, unsigned> seen;
  std::vector<unsigned> numbers;
  numbers.reserve(fabric.nodes.size());
  for (const model::Node& node : fabric.nodes) numbers.push_back(++seen[node.guid]);
  return numbers;
}

std::optional<double> bytes_per_second(const wire::Rate& rate) {
  const auto gbps = data_gbps(rate);
  return gbps ? std::optional(*gbps * 1e9 / 8) : std::nullopt;
}

}  // namespace ibsh::report
