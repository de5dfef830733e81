#include "attributes/attribute.h"
#include "base/text.h"
#include "checks/codes.h"
#include "commands/dispatch.h"
#include "commands/old_tools.h"
#include "sa/fields.h"

namespace ibsh::commands {
namespace {

constexpr std::size_t line_width = 79;

constexpr std::string_view targets_help = R"(A target is a node, with /PORT after it where a port is meant:

  leaf2  leaf2/5       a name from the node name map or the description
  node7                a host: "node7 mlx5_0" and its other adapters
  {gpu[001-016,020]}   a Slurm hostlist; in Tcl it needs the braces
  leaf3/1/17/1         a port by its label on the panel
  12  0xc              a LID
  0x0002c90300080e84   a node or port GUID
  fe80::2:c903:8:e85   a port's GID, also as 0xPREFIX:0xGUID
  dr:0,1,5             a directed route, as in infiniband-diags

`ib nodes` lists the names, which may be in any letter case. Names and GUIDs
need a sweep; LIDs and routes do not. Put name:, lid: or guid: in front to say
which is meant.

Example:
  ib get portinfo leaf2/5)";

std::string wrap(std::string_view text, std::string_view indent = "") {
  std::string out;
  std::size_t column = 0;
  for (const std::string_view word : split(text, ' ')) {
    const bool starts_line = out.empty() || column + 1 + word.size() > line_width;
    out += starts_line ? fmt::format("{}{}", out.empty() ? "" : "\n", indent) : " ";
    out += word;
    column = (starts_line ? indent.size() : column + 1) + word.size();
  }
  return out;
}

std::string entry(std::string_view term, std::string_view meaning) {
  const std::string start = fmt::format("  {:<23} ", term);
  return fmt::format("{}{}\n", start, trim(wrap(meaning, std::string(start.size(), ' '))));
}

std::string listing(std::string_view prefix) {
  std::string text;
  for (const Command& command : all_commands()) {
    if (command.name.starts_with(prefix)) text += entry(fmt::format("ib {}", command.name), command.summary);
  }
  return text;
}

std::string command_help(const Command& command) {
  std::string text = fmt::format("{}\n\n{}\n\n", trim(wrap(command.usage(), "    ")),
                                 wrap(trim(fmt::format("{}. {}", command.summary, command.details))));
  for (const Option& option : command.options)
    text += entry(fmt::format("-{} {}", option.name, option.value_name), option.help);
  if (!command.options.empty()) text += '\n';
  if (std::ranges::count(command.parameters, Parameter::Kind::attribute, &Parameter::kind) > 0) {
    text += "Attributes (`help ATTRIBUTE` lists the fields):\n";
    for (const attributes::Attribute& attribute : attributes::catalog())
      text += entry(attribute.name, attribute.summary);
    text += '\n';
  }
  return text + fmt::format("Example:\n  {}", command.example);
}

std::string attribute_help(const attributes::Attribute& attribute) {
  std::string text = fmt::format("{}: {}\n\n", attribute.name, attribute.summary);
  if (!attribute.details.empty()) text += wrap(attribute.details) + "\n\n";
  if (!attribute.settable.empty())
    text += fmt::format("`ib set` takes:\n{}\n\n", wrap(join(attribute.settable, " "), "  "));
  return text + fmt::format("Example:\n  {}", attribute.example);
}

std::string record_help(const sa::RecordView& view) {
  std::string text = fmt::format("ib sa {}: the SA's {}\n\n", view.name, view.type->name);
  if (const auto names = view.field_names(); !names.empty())
    text += fmt::format("Records can be picked by:\n{}\n\n", wrap(join(names, " "), "  "));
  return text + fmt::format("Example:\n  ib sa {}{}", view.name, view.name == "pkey" ? " lid leaf1/1 -sm-key 1" : "");
}

std::string code_help(const checks::Code& code) {
  return fmt::format(
      "{}: a finding of `ib check`\n\n{}\n\nLikely causes:\n{}\n\nWhat to do:\n{}\n\nExample:\n  ib check -only {}",
      code.name, wrap(code.meaning), wrap(code.causes, "  "), wrap(code.remedy, "  "), code.name);
}

Result run_help(Session& /*session*/, const Arguments& arguments) {
  if (const auto text = help(arguments.words)) return {*text};
  const std::string topic = join(arguments.words, " ");
  std::vector<std::string> known = command_words();
  for (const checks::Code& code : checks::all_codes()) known.emplace_back(code.name);
  fail(ErrorKind::usage, "there is no help on {}{}", quote(topic), suggest(topic, known));
}

}  // namespace

std::optional<std::string> help(std::span<const std::string> words) {
  if (!words.empty() && words[0] == "ib") words = words.subspan(1);
  if (words.empty()) {
    return listing("") + "\n" +
           wrap(
               "`help COMMAND` has details and an example; `help targets` says how to name nodes and ports. "
               "`help CODE` explains a finding of `ib check`. Every command takes -format table|json|csv.");
  }
  if (words[0] == "targets") return std::string(targets_help);
  if (const Command* command = take_command(words)) {
    const checks::Code* code = command->name == "check" && !words.empty() ? checks::find_code(words[0]) : nullptr;
    if (code != nullptr) return code_help(*code);
    const sa::RecordView* view = command->name == "sa" && !words.empty() ? sa::find_record(words[0]) : nullptr;
    if (view != nullptr) return record_help(*view);
    const attributes::Attribute* attribute = words.empty() ? nullptr : attributes::find_attribute(words[0]);
    return attribute != nullptr ? attribute_help(*attribute) : command_help(*command);
  }
  if (const checks::Code* code = checks::find_code(words[0])) return code_help(*code);
  if (const attributes::Attribute* attribute = attributes::find_attribute(words[0])) return attribute_help(*attribute);
  const std::string members = listing(words[0] + ' ');
  if (members.empty()) return advice_on_old_tool(words[0]);
  return members + fmt::format("\n`help {} COMMAND` has details and an example.", words[0]);
}

std::vector<Command> help_commands() {
  return {{"help",
           {{"COMMAND", Parameter::Kind::command, Parameter::Count::any}},
           {},
           "Explain a command, an attribute, the code of a finding, or targets",
           "",
           "ib help port disable",
           run_help}};
}

}  // namespace ibsh::commands
