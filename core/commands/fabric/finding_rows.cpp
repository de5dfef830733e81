#include "commands/fabric/finding_rows.h"

#include <fmt/format.h>

#include <map>

#include "base/hostlist.h"
#include "base/text.h"
#include "checks/family.h"
#include "model/names.h"

namespace ibsh::commands {
namespace {

using checks::Finding;
using checks::Severity;
using model::Fabric;

std::string tally(const Fabric& fabric, std::span<const Finding> findings, std::string_view extent) {
  std::vector<std::string> parts;
  for (const Severity severity : {Severity::error, Severity::warning, Severity::info}) {
    const auto count = static_cast<std::size_t>(std::ranges::count(findings, severity, &Finding::severity));
    if (count > 0) parts.push_back(counted(count, severity == Severity::info ? "note" : to_string(severity)));
  }
  const std::string all =
      fmt::format("{} and {}", counted(fabric.nodes.size(), "node"), counted(fabric.links().size(), "link"));
  return fmt::format("{} in {}.", parts.empty() ? "No findings" : join(parts, ", "), extent.empty() ? all : extent);
}

/// A hostlist with a space after each comma outside brackets, where a line may break.
std::string spaced_list(std::string_view list) {
  std::string text;
  bool is_in_brackets = false;
  for (const char each : list) {
    if (each == '[' || each == ']') is_in_brackets = each == '[';
    text += each;
    if (each == ',' && !is_in_brackets) text += ' ';
  }
  return text;
}

/// "12 switches lack 26 uplinks, 10400 Gb/s: 4 on leaf2; 2 each on leaf[3,7]". `names` has them by the cables lacking.
std::string shortfall_text(const std::map<std::size_t, std::vector<std::string>, std::greater<>>& names,
                           std::optional<double> gbps) {
  std::size_t switches = 0;
  std::size_t cables = 0;
  std::vector<std::string> parts;
  for (const auto& [count, alike] : names) {
    switches += alike.size();
    cables += count * alike.size();
    const std::string list = std::ranges::any_of(alike, is_hostlist) ? join(alike, ",") : compress_hostlist(alike);
    parts.push_back(fmt::format("{}{} on {}", count, alike.size() > 1 ? " each" : "", spaced_list(list)));
  }
  return fmt::format("{} switches lack {} uplinks{}: {}", switches, cables,
                     gbps ? fmt::format(", {:g} Gb/s", *gbps) : "", join(parts, "; "));
}

List table_rows(const Fabric& fabric, std::span<const Finding> findings) {
  std::map<std::string, std::set<Guid>> namesakes;
  for (const model::Node& node : fabric.nodes) namesakes[model::short_name(node)].insert(node.guid);
  // Unmanaged switches all have one name. Then only the GUID tells which is meant, and serves as a target.
  const auto label = [&](const checks::Place& at) {
    const model::Node& node = fabric.nodes[at.node];
    const std::string name = model::short_name(node);
    return (namesakes[name].size() > 1 ? to_string(node.guid) : name) +
           (at.port ? '/' + model::port_label(node, *at.port) : "");
  };
  // So many switches that lack uplinks would push the other findings off the screen.
  constexpr std::size_t most_apart = 8;
  std::map<std::size_t, std::vector<std::string>, std::greater<>> short_switches;
  std::optional<double> gbps = 0;
  std::vector<const Finding*> shortfalls;
  for (const Finding& finding : findings) {
    if (!finding.shortfall) continue;
    shortfalls.push_back(&finding);
    short_switches[finding.shortfall->cables].push_back(label(finding.at->node));
    gbps = gbps && finding.shortfall->gbps ? std::optional(*gbps + *finding.shortfall->gbps) : std::nullopt;
  }
  List rows;
  for (const Finding& finding : findings) {
    if (finding.shortfall && shortfalls.size() > most_apart) {
      if (&finding != shortfalls.front()) continue;
      rows.emplace_back(Record{{"severity", to_string(finding.severity)},
                               {"code", finding.code},
                               {"place", "fabric"},
                               {"message", shortfall_text(short_switches, gbps)},
                               {"hint", finding.hint}});
      continue;
    }
    std::string place = finding.at ? label(*finding.at) : "fabric";
    if (finding.peer) place += " - " + label(*finding.peer);
    if (const auto& absent = finding.absent_peer)
      place += " - " + absent->name + (absent->port ? fmt::format("/{}", *absent->port) : "");
    rows.emplace_back(Record{{"severity", to_string(finding.severity)},
                             {"code", finding.code},
                             {"place", place},
                             {"message", finding.message},
                             {"hint", finding.hint}});
    for (const std::string& effect : finding.effects) {
      rows.emplace_back(
          Record{{"severity", ""}, {"code", ""}, {"place", ""}, {"message", "- " + effect}, {"hint", finding.hint}});
    }
  }
  return rows;
}

}  // namespace

List with_every_key(const List& rows) {
  List filled;
  for (const Value& row : rows) {
    Record record = *row.as<Record>();
    for (Member& member : record) {
      if (member.value.is_unknown()) member.value = "";
    }
    filled.emplace_back(std::move(record));
  }
  return filled;
}

Result findings_result(const Fabric& fabric, std::span<const Finding> findings, std::string_view extent) {
  List rows;
  for (const Finding& finding : findings) rows.emplace_back(to_row(fabric, finding));
  return {.value = rows,
          .summary = findings.empty() ? Value("") : Value(table_rows(fabric, findings)),
          .has_findings = checks::needs_attention(findings),
          .footer = tally(fabric, findings, extent),
          .gaps_among_findings = gaps_among(fabric, findings),
          .for_scripts = with_every_key(rows)};
}

bool tells_of_gaps(std::string_view code) { return code == "incomplete" || code == "unresponsive"; }

Problem to_problem(const Fabric& fabric, const Finding& finding) {
  if (!finding.at) return {.message = finding.message};
  const model::Node& node = fabric.nodes[finding.at->node];
  return {node.guid, node.name, finding.at->port, finding.message};
}

std::vector<Problem> gaps_among(const Fabric& fabric, std::span<const Finding> findings) {
  std::vector<Problem> gaps;
  for (const Finding& finding : findings) {
    if (tells_of_gaps(finding.code) && finding.severity != Severity::info) gaps.push_back(to_problem(fabric, finding));
  }
  return gaps;
}

}  // namespace ibsh::commands
