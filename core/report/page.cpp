#include "report/page.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <map>

#include "base/cells.h"
#include "base/text.h"
#include "model/names.h"
#include "model/shape/joined_planes.h"
#include "model/traits.h"
#include "page_parts.h"
#include "readings/counters.h"
#include "readings/firmware.h"
#include "readings/sensors.h"
#include "report/ber_plot.h"
#include "report/details.h"
#include "report/picture.h"
#include "report/wording.h"

namespace ibsh::report {
namespace {

using checks::Finding;
using checks::Severity;
using model::Fabric;
using model::Node;

/// Fills in each {{name}} in one pass, so that nothing filled in is ever searched.
std::string filled(std::string_view pattern, const std::map<std::string_view, std::string>& parts) {
  std::string out;
  for (std::size_t open = 0; (open = pattern.find("{{")) != std::string_view::npos;) {
    const std::size_t close = pattern.find("}}", open);
    out.append(pattern.substr(0, open)).append(parts.at(pattern.substr(open + 2, close - open - 2)));
    pattern.remove_prefix(close + 2);
  }
  return out.append(pattern);
}

std::string row_html(const std::string& attributes, const List& cells) {
  std::string out = "<tr" + attributes + '>';
  for (const Value& cell : cells) out.append("<td>").append(html_text(cell_text(cell, "?")));
  return out;
}

/// A hint has its commands between backquotes.
std::string hint_html(std::string_view hint) {
  std::string out;
  bool is_command = false;
  for (const std::string_view part : split(hint, '`')) {
    out += is_command ? fmt::format("<code>{}</code>", html_text(part)) : html_text(part);
    is_command = !is_command;
  }
  return out;
}

std::string finding_rows(const Fabric& fabric, std::span<const Finding> findings) {
  const auto place = [&](const std::optional<checks::Place>& at) { return at ? place_text(fabric, *at) : ""; };
  std::vector<std::string> rows;
  for (const Finding& finding : findings) {
    const std::size_t number = rows.size() + 1;
    const std::string severity = to_string(finding.severity);
    const std::string peer = finding.absent_peer ? finding.absent_peer->name : place(finding.peer);
    std::string effects;
    for (const std::string& effect : finding.effects) effects += "<br>- " + html_text(effect);
    rows.push_back(row_html(fmt::format(R"( id="finding-{}" class="{}")", number, severity),
                            {number, severity, finding.code, place(finding.at), peer, finding.message}) +
                   effects + "<td>" + hint_html(finding.hint));
  }
  return table_body(rows);
}

/// The error counters of both ends, added up; unknown unless both were read.
Value errors_on(const Fabric& fabric, const model::Link& link) {
  model::CounterValue sum;
  for (const model::PortRef end : {link.a, link.b}) {
    const auto* counters = model::row_at<readings::Counters>(fabric, end);
    for (std::size_t i = 0; i < wire::counter_count; ++i) {
      const wire::Counter& counter = wire::counters()[i];
      const auto value = counters != nullptr ? counters->values[i] : std::nullopt;
      if (counter.kind != wire::Counter::Kind::error || (!value && counter.needs != 0)) continue;
      if (!value) return {};
      sum = {sum.count + std::min(value->count, UINT64_MAX - sum.count), sum.saturated || value->saturated};
    }
  }
  return fmt::format("{}{}", sum.count, sum.saturated ? "+" : "");
}

std::string link_rows(const Fabric& fabric, std::span<const Finding> findings) {
  std::multimap<model::PortRef, const Finding*> by_port;
  for (const Finding& finding : findings) {
    if (!finding.at || !finding.at->port || finding.severity == Severity::info) continue;
    const model::PortRef at{finding.at->node, *finding.at->port};
    by_port.emplace(std::min(at, fabric.port(at).peer.value_or(at)), &finding);
  }
  std::vector<std::string> bad;
  std::vector<std::string> good;
  for (const model::Link& link : fabric.links()) {
    const auto [first, last] = by_port.equal_range(std::min(link.a, link.b));
    List codes;
    for (auto entry = first; entry != last; ++entry) codes.emplace_back(entry->second->code);
    const Node& a = fabric.nodes[link.a.node];
    const Node& b = fabric.nodes[link.b.node];
    const wire::Rate rate = rate_of(fabric, link);
    const std::string attributes =
        fmt::format(R"( data-guids="{} {}"{})", to_string(a.guid), to_string(b.guid),
                    first != last ? fmt::format(R"( class="{}")", to_string(first->second->severity)) : "");
    (first != last ? bad : good)
        .push_back(row_html(attributes, {short_name(a), port_label(a, link.a.port), short_name(b),
                                         port_label(b, link.b.port), name_of(rate.width), name_of(rate.speed),
                                         name_of(state_of(fabric, link)), errors_on(fabric, link), codes}));
  }
  std::ranges::move(good, std::back_inserter(bad));
  return table_body(bad);
}

std::string node_rows(const Fabric& fabric) {
  std::vector<std::string> rows;
  for (const model::NodeId id : fabric.nodes_in_order()) {
    const Node& node = fabric.nodes[id];
    List lids;
    for (const model::Port& port : node.ports) {
      if (port.lid) lids.emplace_back(*port.lid);
    }
    const auto* firmware = model::row_at<readings::Firmware>(fabric, {id});
    const auto hottest = readings::hottest(fabric, id);
    rows.push_back(
        row_html("", {short_name(node), to_string(node.type), node.guid, lids, node.linked_ports().size(),
                      node.port_count(), firmware != nullptr ? firmware->psid : "",
                      firmware != nullptr ? to_string(firmware->version) : "", hottest ? Value(hottest) : Value("")}));
  }
  return table_body(rows);
}

std::string rate_list(const Fabric& fabric) {
  std::map<std::string, std::size_t> counts;
  for (const model::Link& link : fabric.links()) ++counts[model::rate_text(rate_of(fabric, link))];
  std::vector<std::pair<std::string, std::size_t>> rates(counts.begin(), counts.end());
  std::ranges::stable_sort(rates, std::greater(), [](const auto& rate) { return rate.second; });
  std::vector<std::string> words;
  words.reserve(rates.size());
  for (const auto& [rate, count] : rates)
    words.push_back(fmt::format("{} at {}", count, rate.empty() ? "an unknown rate" : rate));
  return html_text(join(words, ", "));
}

std::string work_section(const List& work) {
  constexpr std::string_view opening = R"(<section id="work"><div class="bar"><h2>Work list</h2></div>)";
  if (work.empty()) return fmt::format(R"({}<p class="note">The plan asks for no action.</p></section>)", opening);
  auto keys = column_keys(work);
  // The task says those in a sentence.
  std::erase_if(keys,
                [](std::string_view key) { return key == "action" || key == "at" || key == "from" || key == "to"; });
  std::string headings;
  for (const std::string_view key : keys) headings += "<th>" + html_text(key);
  std::vector<std::string> rows;
  for (const Value& action : work) {
    List cells;
    for (const std::string_view key : keys) cells.push_back(*action.find(key));
    rows.push_back(row_html("", cells));
  }
  return fmt::format(R"({}<div class="scroll"><table><thead><tr>{}</thead>{}</table></div></section>)", opening,
                     headings, table_body(rows));
}

std::vector<Finding> at_first_planes(const model::JoinedPlanes& joined, std::span<const Finding> findings) {
  std::vector<Finding> moved(findings.begin(), findings.end());
  for (Finding& finding : moved) {
    for (auto* end : {&finding.at, &finding.peer}) {
      if (!*end) continue;
      const checks::Place at = **end;
      *end = at.port.value_or(0) != 0 ? checks::Place(joined.port_of({at.node, *at.port}))
                                      : checks::Place(joined.node_of(at.node));
    }
  }
  return moved;
}

struct Verdict {
  std::string style;
  std::string text;
};

Verdict verdict_on(const Fabric& fabric, std::span<const Finding> findings, std::size_t actions) {
  std::vector<std::string> counts;
  for (const Severity severity : {Severity::error, Severity::warning}) {
    const auto count = static_cast<std::size_t>(std::ranges::count(findings, severity, &Finding::severity));
    if (count > 0) counts.push_back(counted(count, to_string(severity)));
  }
  const std::string style = counts.empty() ? "warning" : to_string(findings.front().severity);
  if (actions > 0) counts.push_back(counted(actions, "cabling action"));
  if (!counts.empty()) return {style, join(counts, " and ")};
  if (fabric.topics.empty()) return {"info", "No fault in the little that a topology file tells"};
  if (!fabric.gaps.empty() || !fabric.unread.empty()) return {"info", "No fault in what could be read"};
  return {"good", "No fault found"};
}

}  // namespace

std::string to_html(Fabric fabric, std::span<const Finding> findings, const PageParts& parts) {
  // Hosts are known by their names, so this comes before those change.
  const model::JoinedPlanes joined(fabric);
  const model::Shape shape = shape_of(joined.fabric());
  const auto uplink_faults = find_uplink_faults(joined.fabric(), shape);
  tell_names_apart(fabric);
  const auto count = [&](auto test) { return std::to_string(std::ranges::count_if(fabric.nodes, test)); };
  const Verdict verdict = verdict_on(fabric, findings, parts.work ? parts.work->size() : 0);
  const std::string time = fabric.taken_at
                               ? fmt::format(", read at {:%Y-%m-%d %H:%M:%S} UTC",
                                             fmt::gmtime(std::chrono::system_clock::to_time_t(*fabric.taken_at)))
                               : "";
  return filled(page_html,
                {{"style", page_css},
                 {"script", page_js},
                 {"source", html_text(parts.source) + time},
                 {"caveats", html_text(parts.caveats)},
                 {"verdict_style", verdict.style},
                 {"verdict", verdict.text},
                 {"partial", fabric.gaps.empty() ? " hidden" : ""},
                 {"switches", count(&Node::is_switch)},
                 {"adapters", count([](const Node& node) { return !node.is_switch() && !is_aggregation_node(node); })},
                 {"links", std::to_string(fabric.links().size())},
                 {"rates", rate_list(fabric)},
                 {"findings_hidden", findings.empty() ? " hidden" : ""},
                 {"finding_rows", finding_rows(fabric, findings)},
                 {"work", parts.work ? work_section(*parts.work) : ""},
                 {"details", finding_details(fabric, findings)},
                 {"picture", draw_fabric(joined.fabric(), shape, uplink_faults, at_first_planes(joined, findings))},
                 {"ber", ber_section(fabric, parts.link_bers, findings)},
                 {"history", parts.history},
                 {"link_rows", link_rows(fabric, findings)},
                 {"node_rows", node_rows(fabric)}});
}

}  // namespace ibsh::report
