#include "checks/finding.h"

#include "model/panel_names.h"

namespace ibsh::checks {

std::string to_string(Severity severity) {
  switch (severity) {
    case Severity::error: return "error";
    case Severity::warning: return "warning";
    case Severity::info: break;
  }
  return "info";
}

bool needs_attention(std::span<const Finding> findings) {
  return std::ranges::any_of(findings, [](const Finding& finding) { return finding.severity != Severity::info; });
}

Record to_row(const model::Fabric& fabric, const Finding& finding) {
  Record row{{"severity", to_string(finding.severity)}, {"code", finding.code}};
  const auto add = [&](const std::string& prefix, const std::optional<Place>& place) {
    row.push_back({prefix + "guid", place ? Value(fabric.nodes[place->node].guid) : Value()});
    row.push_back({prefix + "name", place ? Value(fabric.nodes[place->node].name) : Value()});
    row.push_back({prefix + "port", place ? Value(place->port) : Value()});
  };
  add("", finding.at);
  if (const auto& absent = finding.absent_peer) {
    row.insert(row.end(), {{"peer_guid", absent->guid}, {"peer_name", absent->name}, {"peer_port", absent->port}});
  } else {
    add("peer_", finding.peer);
  }
  row.push_back({"message", finding.message});
  row.push_back({"hint", finding.hint});
  row.push_back({"effects", List(finding.effects.begin(), finding.effects.end())});
  for (const auto& [prefix, place] : {std::pair("", finding.at), std::pair("peer_", finding.peer)}) {
    model::add_panel_keys(row, prefix, place ? &fabric.nodes[place->node] : nullptr,
                          place ? place->port : std::nullopt);
  }
  return row;
}

}  // namespace ibsh::checks
