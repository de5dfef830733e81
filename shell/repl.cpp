#include "shell/repl.h"

#include <unistd.h>

#include <cstdio>
// readline's headers need <cstdio> before them.
#include <readline/readline.h>

#include <csignal>
#include <cstdlib>

#include "base/number.h"
#include "commands/old_tools.h"
#include "shell/completion.h"
#include "shell/history.h"
#include "shell/interrupts.h"
#include "shell/signal_relay.h"

namespace ibsh::shell {
namespace {

struct Input {
  enum class Kind { line, interrupt, end };
  Kind kind;
  std::string text;
};

/// readline's callback carries no data.
std::optional<Input> entered;

void on_line(char* line) {
  const std::unique_ptr<char, void (*)(void*)> owned(line, std::free);
  entered = line != nullptr ? Input{Input::Kind::line, line} : Input{Input::Kind::end};
  rl_callback_handler_remove();
}

/// Waits in Tcl's event loop, so that `after` and `fileevent` scripts run at the prompt.
Input read_line(const std::string& prompt) {
  entered.reset();
  interrupts::forget();
  rl_callback_handler_install(prompt.c_str(), on_line);
  Tcl_CreateFileHandler(
      STDIN_FILENO, TCL_READABLE,
      [](ClientData /*data*/, int /*mask*/) {
        if (!entered) rl_callback_read_char();
      },
      nullptr);
  while (!entered && !interrupts::happened()) Tcl_DoOneEvent(TCL_ALL_EVENTS);
  Tcl_DeleteFileHandler(STDIN_FILENO);
  if (entered) return *entered;
  rl_point = rl_end;
  rl_redisplay();
  std::fputs("^C", rl_outstream);
  std::fflush(rl_outstream);
  rl_free_line_state();
  rl_callback_sigcleanup();
  rl_callback_handler_remove();
  return {Input::Kind::interrupt};
}

/// After Ctrl-Z and `fg`, the terminal has the modes of another shell, and the line is off the screen.
void redraw_when_resumed() {
  static SignalRelay& relay = SignalRelay::start([](ClientData /*data*/, Tcl_Interp* /*interp*/, int code) {
    if (RL_ISSTATE(RL_STATE_TERMPREPPED) != 0) {
      rl_deprep_terminal();
      rl_prep_terminal(1);
      rl_forced_update_display();
    }
    return code;
  });
  struct sigaction action {};
  action.sa_handler = [](int /*signal*/) { relay.post(); };
  action.sa_flags = SA_RESTART;
  sigaction(SIGCONT, &action, nullptr);
}

int list_history(ClientData /*data*/, Tcl_Interp* interp, int count, Tcl_Obj* const* words) {
  return tcl::guarded(interp, [&] {
    const auto wanted = count == 2 ? try_parse_number(tcl::view_of(words[1])) : all_ones(32);
    if (count > 2 || !wanted)
      fail(ErrorKind::usage, "`history ?COUNT?` lists what was typed; the fabric's events are in `ib history`");
    Tcl_SetObjResult(interp, tcl::make_text(History::listing(*wanted)));
  });
}

int advise_on_old_tool(ClientData /*data*/, Tcl_Interp* interp, int count, Tcl_Obj* const* words) {
  return tcl::guarded(interp, [&] {
    Tcl_SetObjResult(interp, tcl::make_text(commands::advice_on_old_tool(tcl::view_of(words[count - 1])).value_or("")));
  });
}

/// What only the prompt has. In a script, `history` stays Tcl's own.
void define_prompt_commands(Evaluator& evaluator) {
  Tcl_CreateObjCommand(evaluator.interp(), "history", list_history, nullptr, nullptr);
  Tcl_CreateObjCommand(evaluator.interp(), "::ibsh::advice_on_old_tool", advise_on_old_tool, nullptr, nullptr);
  evaluator.run(tcl::make_text("namespace unknown ::ibsh::unknown; set ::auto_noexec 1; interp alias {} quit {} exit"));
}

std::string home_file(std::string_view name) {
  const char* home = std::getenv("HOME");
  return home != nullptr && *home != '\0' ? fmt::format("{}/{}", home, name) : "";
}

}  // namespace

void run_repl(Evaluator& evaluator, const std::string& banner, const std::string& prompt) {
  rl_readline_name = "ibsh";
  rl_catch_signals = 0;
  // Otherwise a resize while the prompt waits would go unnoticed.
  rl_persistent_signal_handlers = 1;
  rl_change_environment = 0;
  rl_initialize();
  install_completion(evaluator.interp());
  redraw_when_resumed();
  // An `exit` from a background script must not leave the terminal raw.
  Tcl_CreateExitHandler([](ClientData /*data*/) { rl_deprep_terminal(); }, nullptr);
  History history(home_file(".ibsh_history"));

  evaluator.write(banner);
  define_prompt_commands(evaluator);
  if (const std::string rc = home_file(".ibshrc"); access(rc.c_str(), F_OK) == 0) evaluator.run_file(rc);

  const std::string continuation = fmt::format("{:>{}}", "> ", prompt.size());
  std::string command;
  for (;;) {
    const Input input = read_line(command.empty() ? prompt : continuation);
    if (input.kind != Input::Kind::line) {
      evaluator.write("\n");
      if (input.kind == Input::Kind::end && command.empty()) return;
      command.clear();
      continue;
    }
    command += input.text + '\n';
    if (Tcl_CommandComplete(command.c_str()) == 0) continue;
    command.pop_back();
    history.add(command);
    if (evaluator.run_and_print(tcl::make_text(std::exchange(command, {}))) == Ending::output_closed) return;
  }
}

}  // namespace ibsh::shell
