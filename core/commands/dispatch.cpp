#include "commands/dispatch.h"

#include "base/text.h"
#include "commands/history/history_commands.h"
#include "commands/old_tools.h"
#include "commands/sim/sim_firmware.h"

namespace ibsh::commands {
namespace {

[[noreturn]] void fail_unknown_command(std::span<const std::string> words) {
  if (words.empty()) fail(ErrorKind::usage, "`ib` needs a command: {}", join(command_words(), ", "));
  const auto members = command_words(words[0]);
  if (!members.empty() && !words[0].empty())
    fail(ErrorKind::usage, "`ib {}` needs one of: {}", words[0], join(members, ", "));
  if (const auto advice = advice_on_old_tool(words[0])) throw Error(ErrorKind::usage, *advice);
  const std::string near = suggest(words[0], command_words());
  fail(ErrorKind::usage, "`ib` has no command {}{}", quote(words[0]), near.empty() ? "; `help` lists them" : near);
}

/// Silence is often the local port's doing, and then the message should say so.
[[noreturn]] void fail_explaining_silence(Session& session, const Error& error, std::uint64_t strays_before) {
  const transport::LocalPort port = session.local_port();
  within(error.what(), [&] { transport::require_link(port); });
  if (port.p_keys != session.engine().port().p_keys) {
    // The transport looks up its P_Key index when it opens.
    session.close();
    fail(error.kind(), "{}. The local port's P_Key table has changed since it was opened: try again", error.what());
  }
  if (session.engine().statistics().strays > strays_before)
    fail(error.kind(), "{}. Some replies came too late: try a longer -t", error.what());
  if (port.state == wire::PortState::active) throw error;
  fail(error.kind(),
       "{}. The local port {} is {}, not Active: is an SM running? Without one, LIDs and counters do not work",
       error.what(), port.label(), to_string(port.state));
}

}  // namespace

const std::vector<Command>& all_commands() {
  static const std::vector<Command> commands = [] {
    std::vector<Command> all;
    for (const auto family :
         {fabric_commands,       check_commands, path_commands,      route_commands,    sa_commands,
          counter_commands,      top_commands,   history_commands,   health_commands,   host_commands,
          attribute_commands,    port_commands,  snapshot_commands,  compare_commands,  report_commands,
          firmware_commands,     bus_commands,   signature_commands, selftest_commands, sim_commands,
          sim_firmware_commands, help_commands}) {
      std::ranges::move(family(), std::back_inserter(all));
    }
    return all;
  }();
  return commands;
}

std::vector<std::string> command_words(std::string_view group) {
  std::vector<std::string> words;
  for (const Command& command : all_commands()) {
    const auto parts = split(command.name, ' ');
    if (!group.empty() && (parts.size() < 2 || parts[0] != group)) continue;
    const std::string_view word = parts[group.empty() ? 0 : 1];
    if (std::ranges::count(words, word) == 0) words.emplace_back(word);
  }
  return words;
}

const Command* take_command(std::span<const std::string>& words) {
  for (const Command& command : all_commands()) {
    const auto parts = split(command.name, ' ');
    if (parts.size() <= words.size() && std::ranges::equal(parts, words.first(parts.size()))) {
      words = words.subspan(parts.size());
      return &command;
    }
  }
  return nullptr;
}

Result run(Session& session, std::span<const std::string> words, std::optional<Format> printed_as) {
  std::span<const std::string> rest = words;
  const Command* command = take_command(rest);
  if (command == nullptr) {
    const bool asks_help = words.size() == 2 && (words[1] == "-help" || words[1] == "--help");
    if (const auto text = asks_help ? help(words.first(1)) : std::nullopt) return {*text};
    fail_unknown_command(words);
  }
  session.forget_labels_of_files();
  Arguments arguments = command->parse(rest, session.last_fabric());
  if (arguments.has("help")) return {help(words.first(words.size() - rest.size()))};
  const auto format_name = arguments.option("format");
  const auto format = format_name ? std::optional(parse_format(*format_name)) : std::nullopt;
  arguments.printed_as = format ? format : printed_as;
  // No script follows, so the rows are printed and the exit status tells of the failure.
  if (const Option* keep_going = printed_as ? command->find_option("-keep-going") : nullptr)
    arguments.options.emplace(keep_going->name, "");

  const std::uint64_t strays_before = session.is_open() ? session.engine().statistics().strays : 0;
  session.start_command();
  Result result;
  try {
    result = command->run(session, arguments);
    session.monitor().progress_ended();
  } catch (const Error& error) {
    session.monitor().progress_ended();
    session.problems() = {{.message = error.what()}};
    if (error.kind() == ErrorKind::timeout) fail_explaining_silence(session, error, strays_before);
    throw;
  }
  result.format = format;
  result.panel_names = session.panel_names();
  if (command->name != "problems") session.problems() = result.all_problems();
  for (const Problem& problem : result.problems) session.monitor().warn(problem.describe());
  return result;
}

}  // namespace ibsh::commands
