#include "base/text.h"
#include "commands/fabric/checkup.h"
#include "commands/fabric/finding_rows.h"
#include "commands/phy/examine.h"

namespace ibsh::commands {
namespace {

Result check(Session& session, const Arguments& arguments) {
  if (arguments.has(flags_option.name)) {
    session.require_writable();
    // A script's list of targets may have come out empty.
    if (arguments.words.empty() != arguments.has("all"))
      fail(ErrorKind::usage, "-flags may clear the modules' alarms, so it needs either targets or -all");
  }
  const Checkup checkup = run_checkup(session, arguments, arguments.words);
  Result result = findings_result(checkup.fabric, checkup.findings, checkup.extent);
  result.problems = checkup.problems;
  result.gaps_among_findings = checkup.other_gaps;
  result.footer += '\n' + join(checkup.caveats, " ");
  return result;
}

}  // namespace

std::vector<Command> check_commands() {
  static const std::string details =
      "Without -flags it changes nothing. Each fault gives one finding, worst first, with a next step. As a command it "
      "exits with 1 "
      "if there is an error or a warning. With hosts, as in {gpu[001-016]}, it judges their adapters, their links, and "
      "their leaves with the uplinks. Its last line says what it examined and what it did not. `help CODE` "
      "explains a finding; the codes are " +
      join(checks::built_in_codes(), ", ") + ".";
  std::vector<Option> options = checkup_options();
  options.insert(options.end(), {{"only", "CODES", "run only these checks, separated by commas", true},
                                 {"skip", "CODES", "leave out these checks", true}});
  return {{"check",
           {{"TARGET", Parameter::Kind::target, Parameter::Count::any}},
           options,
           "Say what is wrong with the fabric",
           details,
           "ib check -expect 4xHDR",
           check}};
}

}  // namespace ibsh::commands
