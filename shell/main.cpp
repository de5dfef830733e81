#include <unistd.h>

#include <cerrno>
#include <clocale>
#include <csignal>

#include "base/text.h"
#include "commands/dispatch.h"
#include "commands/old_tools.h"
#include "commands/site_defaults.h"
#include "shell/interrupts.h"
#include "shell/options.h"
#include "shell/repl.h"
#include "shell/terminal_input.h"
#include "swig/package.h"
#include "swig/unseen_problems.h"

namespace ibsh::shell {
namespace {

constexpr int exit_attention = 1;
constexpr int exit_script_error = 1;
constexpr int exit_failed = 2;
constexpr int exit_after_signal = 128;

int exit_status(Ending ending, int on_failure) {
  switch (ending) {
    case Ending::complete: return 0;
    case Ending::attention: return exit_attention;
    case Ending::interrupted: return exit_after_signal + SIGINT;
    case Ending::output_closed: return exit_after_signal + SIGPIPE;
    case Ending::failed: break;
  }
  return on_failure;
}

std::string banner(const commands::SessionOptions& options) {
  std::string text = fmt::format("ibsh {}{}. `help` lists the commands, Tab completes, and Ctrl-D leaves.\n",
                                 IBSH_VERSION, options.engine.read_only ? ", read-only" : "");
  if (options.topology) {
    text +=
        fmt::format("This fabric is simulated, from {}. No real device is touched.\n", printable(*options.topology));
  } else if (options.simulate) {
    text += R"(This fabric is simulated: an HDR fat tree of 16 hosts with a few planted faults. Try:
  ib check                   find them
  ib links                   list the cables
  ib get portinfo leaf2/5    look closer
  ib sim silence leaf4       break more, then `ib check` again
)";
  }
  return text;
}

/// Names are UTF-8 whatever the locale, which for root is often C. Tcl 9 takes the locale's encoding as it starts.
void use_utf8() {
  Tcl_SetSystemEncoding(nullptr, "utf-8");
  for (const int type : {TCL_STDIN, TCL_STDOUT, TCL_STDERR}) {
    Tcl_Channel channel = Tcl_GetStdChannel(type);
    if (channel == nullptr) continue;
    Tcl_SetChannelOption(nullptr, channel, "-encoding", "utf-8");
#if TCL_MAJOR_VERSION >= 9
    // A stray byte would otherwise pass for the end of a piped script.
    Tcl_SetChannelOption(nullptr, channel, "-profile", "tcl8");
#endif
  }
}

Tcl_Interp* make_interpreter(std::shared_ptr<commands::Session> session) {
  Tcl_SetSystemEncoding(nullptr, "utf-8");  // for the paths of Tcl's own library
  Tcl_Interp* interp = Tcl_CreateInterp();
  const bool has_started = Tcl_Init(interp) == TCL_OK;
  use_utf8();
  if (!has_started || tcl::install(interp, std::move(session), tcl::Dialect::ibsh) != TCL_OK) {
    fail(ErrorKind::io, "Tcl did not start: {}", Tcl_GetStringResult(interp));
  }
  Tcl_StaticPackage(interp, "Ibsh", Ibsh_Init, nullptr);
  return interp;
}

void set_arguments(Tcl_Interp* interp, const std::string& program, std::span<const std::string> arguments,
                   bool is_interactive) {
  const auto set = [interp](const char* name, const Value& value) {
    Tcl_SetVar2Ex(interp, name, nullptr, tcl::make_value(value), TCL_GLOBAL_ONLY);
  };
  set("argv0", program);
  set("argv", List(arguments.begin(), arguments.end()));
  set("argc", arguments.size());
  set("tcl_interactive", is_interactive);
}

/// Runs each command as soon as it is whole, and stops at the first error. It prints the last result, as -c does.
Ending run_standard_input(Evaluator& evaluator) {
  std::string command;
  for (;;) {
    const tcl::Held line(Tcl_NewObj());
    Tcl_Channel in = Tcl_GetStdChannel(TCL_STDIN);
    const bool has_line = in != nullptr && Tcl_GetsObj(in, line.get()) >= 0;
    if (interrupts::happened()) return Ending::interrupted;
    command += tcl::text_of(line.get()) + '\n';
    if (has_line && Tcl_CommandComplete(command.c_str()) == 0) continue;
    // Evaluating a blank line or a comment would empty the result.
    const bool is_idle = trim(command).empty() || trim(command).starts_with('#');
    const Ending ending = is_idle ? Ending::complete : evaluator.run(tcl::make_text(command));
    if (ending != Ending::complete) return ending;
    if (!has_line) return evaluator.print_result();
    command.clear();
  }
}

/// The session refers to it until Tcl's exit handlers have run.
Console& process_console() {
  static Console console;
  return console;
}

/// Tcl's exit procedure carries no data.
const commands::Session* running_session = nullptr;

/// Takes the place of Tcl's exit, so that a script's own `exit 0` cannot hide what was missed either.
[[noreturn]] void exit_script(ClientData asked_for) {
  auto status = static_cast<int>(reinterpret_cast<std::intptr_t>(asked_for));
  Tcl_SetExitProc(nullptr);
  const auto object = [&](std::string_view message) {
    process_console().error(message);
    if (status == 0) status = exit_attention;
  };
  Tcl_Channel out = Tcl_GetStdChannel(TCL_STDOUT);
  if (out != nullptr && Tcl_Flush(out) != TCL_OK && status == 0 && Tcl_GetErrno() != EPIPE)
    object("cannot write the output: " + describe_errno(Tcl_GetErrno()));
  const auto missed = tcl::UnseenProblems::of_process().describe();
  if (missed && status < exit_after_signal) object(*missed);
  if (const auto failure = running_session->capture_failure()) object("the capture is incomplete: " + *failure);
  interrupts::end_if_put_off();
  Tcl_Exit(status);
}

void require_script(const std::string& path) {
  if (access(path.c_str(), F_OK) == 0) return;
  if (const auto advice = commands::advice_on_old_tool(path, "ibsh")) throw Error(ErrorKind::usage, *advice);
  const std::string near = suggest(path, commands::command_words());
  fail(ErrorKind::usage, "{} is neither a command nor a script{}", quote(path),
       near.empty() ? "; `ibsh --help` lists the commands" : near);
}

/// After the script's name they would be its own arguments, and it would run unguarded on the real fabric.
void require_guards_in_front(const Options& options) {
  if (options.were_ended) return;
  for (const std::string& word : options.operands) {
    const bool is_lost = (word == "--read-only" && !options.session.engine.read_only) ||
                         ((word == "--sim" || word.starts_with("--sim=")) && !options.session.simulate);
    if (!is_lost) continue;
    fail(ErrorKind::usage, "{} has no effect here: put it first. If it is meant for the script, put -- before that",
         quote(word));
  }
}

int run(const Options& options, const char* program, Console& console) {
  const auto& operands = options.operands;
  const bool has_operand = !options.code && !operands.empty();
  const bool is_command = has_operand && std::ranges::count(commands::command_words(), operands[0]) > 0;
  const bool is_script = has_operand && !is_command;
  const bool is_repl = !options.code && operands.empty() && isatty(STDIN_FILENO) != 0;
  if (is_script) require_script(operands[0]);
  if (!is_command) require_guards_in_front(options);

  commands::SessionOptions session = options.session;
  if (!session.node_name_map) session.node_name_map = commands::site_name_map(console);
  if (session.node_name_map == "") session.node_name_map.reset();
  Tcl_Interp* interp = make_interpreter(std::make_shared<commands::Session>(std::move(session), console));
  set_arguments(interp, is_script ? operands[0] : program, std::span(operands).subspan(is_script ? 1 : 0), is_repl);
  interrupts::install(interp, console, is_repl ? interrupts::Mode::prompt : interrupts::Mode::batch);
  make_terminal_input_interruptible(interp);
  Tcl_ResetResult(interp);
  Evaluator evaluator(interp, console, options.format);

  if (is_repl) {
    run_repl(evaluator, banner(options.session), options.session.simulate ? "ibsh(sim)> " : "ibsh> ");
    return 0;
  }
  running_session = tcl::Context::of(interp).session.get();
  Tcl_SetExitProc(exit_script);
  if (is_command) {
    // Tcl's `help` knows ibis's commands too. As a list, its arguments are never read as Tcl.
    const Ending ending =
        operands[0] == "help" ? evaluator.run_and_print(tcl::make_list(operands)) : evaluator.run_command(operands);
    return exit_status(ending, exit_failed);
  }
  evaluator.run(tcl::make_text(options.code ? "namespace unknown ::ibsh::unknown_in_typed_code"
                                            : "namespace unknown ::ibsh::unknown_in_script"));
  // Input without a command would have that result printed.
  Tcl_ResetResult(interp);
  if (options.code) return exit_status(evaluator.run_and_print(tcl::make_text(*options.code)), exit_script_error);
  const Ending ending = is_script ? evaluator.run_file(operands[0]) : run_standard_input(evaluator);
  return exit_status(ending == Ending::complete ? evaluator.write("") : ending, exit_script_error);
}

}  // namespace
}  // namespace ibsh::shell

int main(int argc, char** argv) {
  using namespace ibsh::shell;
  Tcl_FindExecutable(argv[0]);
  std::setlocale(LC_CTYPE, "");
  Console& console = process_console();
  int status = 0;
  try {
    const Options options = parse_options(argc, argv);
    if (options.wants_help || options.wants_version) {
      fmt::print("{}", options.wants_help ? usage() : "ibsh " IBSH_VERSION "\n");
    } else {
      status = run(options, argv[0], console);
    }
  } catch (const std::exception& error) {
    console.error(error.what());
    status = exit_failed;
  }
  interrupts::end_if_put_off();
  Tcl_Exit(status);
}
