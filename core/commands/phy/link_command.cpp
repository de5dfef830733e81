#include "base/text.h"
#include "checks/link_verdict.h"
#include "checks/physical.h"
#include "commands/phy/examine.h"
#include "commands/phy/link_past.h"
#include "commands/phy/link_table.h"
#include "commands/source.h"
#include "commands/survey.h"
#include "model/target.h"
#include "readings/bit_errors.h"
#include "readings/counters.h"
#include "readings/link_down.h"
#include "readings/module.h"
#include "readings/uptime.h"

namespace ibsh::commands {
namespace {

using model::PortRef;

PortRef port_meant(const model::Fabric& fabric, const std::string& text) {
  const model::Match match = model::resolve(fabric, model::Target::parse(text));
  const model::Node& node = fabric.nodes[match.node];
  const std::vector<PortNumber> linked = node.linked_ports();
  if (match.port.value_or(0) > 0) return {match.node, *match.port};
  if (node.is_switch() || linked.size() != 1)
    fail(ErrorKind::target, "say which of {0}'s ports, as in {0}/1", node.name);
  return {match.node, linked.front()};
}

/// Its `ports` are the link's ends, the named one first.
Survey read_link(Session& session, const Arguments& arguments) {
  const readings::Detail detail = detail_in(session, arguments, readings::Depth::full);
  const auto path = arguments.option(from_option.name);
  // With this host's own link down there is no sweep, but its adapter still answers.
  if (!path && !session.local_port().has_link()) {
    Survey alone = survey(session, arguments, arguments.words, {readings::LinkDown::topic, readings::Module::topic});
    alone.ports.resize(1);
    return alone;
  }
  Survey link{path ? load_fabric(session, *path) : session.current_fabric(), checks::topics_of_suspects()};
  link.topics.insert({readings::BitErrors::topic, readings::Counters::topic});
  if (path && link.fabric.topics.empty())
    fail(ErrorKind::file, "{} has only the topology: take an `ib snapshot`", printable(*path));
  const PortRef at = port_meant(link.fabric, arguments.words[0]);
  link.ports = {at};
  if (const auto peer = link.fabric.port(at).peer; peer && peer != at) link.ports.push_back(*peer);
  for (const PortRef end : link.ports) link.nodes.push_back(end.node);
  if (path) return link;
  link.fabric.taken_at = session.now();
  const model::Port& port = link.fabric.port(at);
  if (!port.peer && !(port.info && has_link(*port.info))) {
    for (const model::Topic& topic :
         {readings::BitErrors::topic, readings::FecHistogram::topic, readings::Counters::topic})
      link.topics.erase(topic);
  }
  // `check` judges totals by the devices' age, and the verdict must agree with it.
  model::Topics topics = link.topics;
  topics.insert(readings::Uptime::topic);
  examine_ports(session, link.fabric, {link.ports.begin(), link.ports.end()}, topics, detail);
  return link;
}

/// Lines after the first are indented.
std::string wrapped_paragraph(std::string_view text) {
  constexpr std::size_t width = 80;
  std::string out;
  std::size_t column = 0;
  for (const std::string_view word : split(text, ' ')) {
    const bool is_full = column > 0 && column + 1 + display_width(word) > width;
    if (is_full) out += "\n   ";
    if (column > 0) out += ' ';
    column = (is_full ? 3 : column) + (column > 0 ? 1 : 0) + display_width(word);
    out += word;
  }
  return out;
}

std::string verdict_text(const checks::LinkVerdict& verdict) {
  constexpr std::array<std::string_view, 4> openings{"Healthy", "Suspect", "Down", "Unknown"};
  std::vector<std::string> lines{
      "", wrapped_paragraph(
              fmt::format("{}: {}.", openings.at(static_cast<std::size_t>(verdict.state)), verdict.conclusion))};
  for (const std::string& sign : verdict.evidence) lines.push_back(wrapped_paragraph("- " + sign));
  if (!verdict.action.empty()) lines.push_back(wrapped_paragraph(fmt::format("Try first: {}.", verdict.action)));
  return join(lines, "\n");
}

Result show_link(Session& session, const Arguments& arguments) {
  checks::Options options;
  read_limits(arguments, options);
  const Survey link = read_link(session, arguments);
  const model::Fabric& fabric = link.fabric;
  checks::LinkVerdict verdict = checks::link_verdict(fabric, options, link.ports.front());
  weigh_past(session, arguments, fabric, link.ports, verdict);
  List ends;
  for (const PortRef end : link.ports) ends.emplace_back(end_record(fabric, end));
  Record record = ends_record(fabric, link.ports.front());
  record.insert(record.end(), {{"state", to_string(verdict.state)},
                               {"verdict", verdict.conclusion},
                               {"suspect", verdict.suspect ? Value(fabric.label(*verdict.suspect)) : Value()},
                               {"lane", verdict.lane},
                               {"evidence", List(verdict.evidence.begin(), verdict.evidence.end())},
                               {"action", verdict.action},
                               {"ends", std::move(ends)}});
  return {.value = std::move(record),
          .problems = problems_of(link),
          .summary = link_table(fabric, link.ports),
          .has_findings = verdict.state != checks::LinkVerdict::State::ok,
          .footer = verdict_text(verdict)};
}

}  // namespace

Command link_command() {
  return {"link",
          {{"TARGET/PORT", Parameter::Kind::target}},
          {flags_option, {"thresholds", "FILE", "the site's own limits, as for `ib check`"}, from_option},
          "Show both ends of one link, and say which is suspect and what to try",
          "It has rates, FEC and its histogram, bit errors by lane, the modules against their alarm limits, and why "
          "the link last went down. The port may be down. The exit status is 0 only if both ends were examined and "
          "are healthy, and the link has not failed in the last week.",
          "dict get [ib link leaf3/8] verdict",
          show_link};
}

}  // namespace ibsh::commands
