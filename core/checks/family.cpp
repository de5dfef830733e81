#include "checks/family.h"

#include <fmt/format.h>

#include <cstring>

#include "base/text.h"
#include "model/names.h"

namespace ibsh::checks {

Finding at_cable(const model::Fabric& fabric, model::PortRef at, Severity severity, std::string code,
                 std::string message, std::string hint) {
  return {severity, std::move(code), at, fabric.port(at).peer, std::move(message), std::move(hint)};
}

std::string label(const model::Fabric& fabric, const Place& place) {
  return place.port ? fabric.label({place.node, *place.port}) : model::short_name(fabric.nodes[place.node]);
}

std::string some_of(std::span<const std::string> words) {
  constexpr std::size_t most_named = 4;
  if (words.size() <= most_named + 1) return join(words, ", ");
  return fmt::format("{} and {} more", join(words.first(most_named), ", "), words.size() - most_named);
}

void add_folded(const model::Fabric& fabric, Findings alike, std::string_view subject, Findings& out) {
  constexpr std::size_t most_apart = 8;
  if (alike.size() <= most_apart) {
    std::ranges::move(alike, std::back_inserter(out));
    return;
  }
  std::vector<std::string> places;
  for (const Finding& finding : std::span(alike).subspan(1)) places.push_back(label(fabric, *finding.at));
  std::vector<Place>& further = alike.front().further_places;
  for (const Finding& finding : std::span(alike).subspan(1)) {
    further.push_back(*finding.at);
    further.insert(further.end(), finding.further_places.begin(), finding.further_places.end());
  }
  Finding& first = out.emplace_back(std::move(alike.front()));
  first.message += fmt::format("; likewise {} more {}s: {}", places.size(), subject, some_of(places));
  first.stands_for_more = true;
}

void sort_by_place(const model::Fabric& fabric, std::span<Finding> findings) {
  std::ranges::stable_sort(findings, [&](const Finding& a, const Finding& b) {
    return strverscmp(label(fabric, *a.at).c_str(), label(fabric, *b.at).c_str()) < 0;
  });
}

std::vector<model::PortRef> end_ports(const model::Fabric& fabric) {
  std::vector<model::PortRef> ports;
  for (const model::NodeId id : fabric.nodes_in_order()) {
    const model::Node& node = fabric.nodes[id];
    for (const PortNumber number : node.is_switch() ? std::vector<PortNumber>{0} : node.linked_ports())
      ports.push_back({id, number});
  }
  return ports;
}

}  // namespace ibsh::checks
