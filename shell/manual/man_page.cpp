#include "attributes/attribute.h"
#include "base/text.h"
#include "commands/dispatch.h"
#include "shell/manual/pages.h"
#include "shell/options.h"

namespace ibsh::shell {
namespace {

/// Lines that roff prints as they are.
std::string plain(std::string_view text) {
  std::string out;
  for (const std::string_view line : split(text, '\n')) {
    out += "\\&";
    for (const char c : line) {
      switch (c) {
        case '\\': out += "\\e"; break;
        case '-': out += "\\-"; break;
        case '\'': out += "\\(aq"; break;
        case '`': out += "\\(ga"; break;
        default: out += c;
      }
    }
    out += '\n';
  }
  return out;
}

std::string block(std::string_view text) { return fmt::format(".PP\n.EX\n{}.EE\n", plain(trim(text))); }

std::string entry(std::string_view term, std::string_view meaning) {
  return fmt::format(".TP\n.B\n{}{}", plain(trim(term)), plain(trim(meaning)));
}

std::string section_of(const commands::Command& command) {
  std::string text = fmt::format(".SS {}\n{}.PP\n{}", command.name, plain(command.usage()),
                                 plain(trim(fmt::format("{}. {}", command.summary, command.details))));
  for (const commands::Option& option : command.options)
    text += entry(fmt::format("-{} {}", option.name, option.value_name), option.help);
  return text + ".PP\nExample:\n" + plain(command.example);
}

}  // namespace

std::string man_page() {
  std::string text = ".TH IBSH 1 \"\" \"ibsh " IBSH_VERSION R"("
.nh
.ad l
.SH NAME
ibsh \- a Tcl shell for InfiniBand fabric diagnostics
.SH SYNOPSIS
)";
  for (const auto& [form, meaning] : invocations) text += entry(form, meaning);
  text += ".SH OPTIONS\n";
  for (const FlagHelp& flag : flag_helps()) text += entry(flag.form, flag.help);
  text += ".SH TARGETS\n" + block(*commands::help(std::vector<std::string>{"targets"})) + ".SH COMMANDS\n";
  for (const commands::Option& option : commands::common_options())
    text +=
        entry(fmt::format("-{} {}", option.name, option.value_name), fmt::format("for any command: {}", option.help));
  for (const commands::Command& command : commands::all_commands()) text += section_of(command);
  text += ".SH ATTRIBUTES\n";
  for (const attributes::Attribute& attribute : attributes::catalog()) text += entry(attribute.name, attribute.summary);
  return text + ".SH EXIT STATUS\n" + plain(exit_statuses) +
         plain("A script or -c exits with 1 after an error. Ctrl-C gives 130, and a closed output 141.") +
         ".SH ENVIRONMENT\n" + entry("IBSH_M_KEY, IBSH_SM_KEY", "the keys, unless an option gives them") +
         entry("IBSH_ETC", "a folder to read in place of /etc") + entry("NO_COLOR", "turns colour off") +
         ".SH FILES\n" + entry("~/.ibshrc", "runs before the first prompt") +
         entry("/etc/infiniband-diags/ibdiag.conf", "gives CA, Port, timeout, m_key and sa_key") +
         entry("/etc/rdma/ib-node-name-map", "names the nodes") + entry("~/.ibsh_history", "holds the history") +
         ".SH NOTES\n" +
         plain(
             "ibsh has never run on InfiniBand hardware; the manual in share/doc/ibsh says what it was checked "
             "against. It links GNU readline, which is under the GPL.");
}

}  // namespace ibsh::shell
