#include "base/text.h"
#include "checks/family.h"
#include "commands/checkup.h"

namespace ibsh::commands {
namespace {

using checks::Finding;
using checks::Severity;
using model::Fabric;

std::string tally(const Checkup& checkup) {
  std::vector<std::string> parts;
  for (const Severity severity : {Severity::error, Severity::warning, Severity::info}) {
    const auto count = static_cast<std::size_t>(std::ranges::count(checkup.findings, severity, &Finding::severity));
    if (count > 0) parts.push_back(counted(count, severity == Severity::info ? "note" : to_string(severity)));
  }
  std::string text =
      fmt::format("{} in {} and {}.", parts.empty() ? "No findings" : join(parts, ", "),
                  counted(checkup.fabric.nodes.size(), "node"), counted(checkup.fabric.links().size(), "link"));
  for (const std::string& caveat : checkup.caveats) text += ' ' + caveat;
  return text;
}

List table_rows(const Fabric& fabric, std::span<const Finding> findings) {
  List rows;
  for (const Finding& finding : findings) {
    std::string place = finding.at ? label(fabric, *finding.at) : "fabric";
    if (finding.peer) place += " - " + label(fabric, *finding.peer);
    rows.emplace_back(Record{{"severity", to_string(finding.severity)},
                             {"code", finding.code},
                             {"place", place},
                             {"message", finding.message},
                             {"hint", finding.hint}});
  }
  return rows;
}

Result check(Session& session, const Arguments& arguments) {
  const Checkup checkup = run_checkup(session, arguments);
  List rows;
  for (const Finding& finding : checkup.findings) rows.emplace_back(to_row(checkup.fabric, finding));
  return {.value = std::move(rows),
          .problems = checkup.problems,
          .summary = checkup.findings.empty() ? Value("") : Value(table_rows(checkup.fabric, checkup.findings)),
          .has_findings = checks::needs_attention(checkup.findings),
          .footer = tally(checkup)};
}

}  // namespace

std::vector<Command> check_commands() {
  static const std::string details =
      "It changes nothing. Each fault gives one finding, worst first, with a next step. As a command it exits with 1 "
      "if there is an error or a warning. It cannot know of a node or a cable that is gone: `ib diff` shows those. "
      "The codes are " +
      join(checks::built_in_codes(), ", ") + ".";
  std::vector<Option> options = checkup_options();
  options.insert(options.end(), {{"only", "CODES", "run only these checks, separated by commas"},
                                 {"skip", "CODES", "leave out these checks"}});
  return {{"check", {}, options, "Say what is wrong with the fabric", details, "ib check -expect 4xHDR", check}};
}

}  // namespace ibsh::commands
