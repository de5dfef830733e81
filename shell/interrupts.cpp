#include "shell/interrupts.h"

#include <csignal>

namespace ibsh::shell::interrupts {
namespace {

/// A signal handler can reach only globals.
struct State {
  Tcl_Interp* interp = nullptr;
  Monitor* monitor = nullptr;
  Tcl_AsyncHandler handler = nullptr;
  Mode mode = Mode::prompt;
  bool is_evaluating = false;
  std::atomic<int> presses = 0;
} state;

void on_signal(int /*signal*/) {
  ++state.presses;
  state.monitor->request_stop();
  Tcl_AsyncMark(state.handler);
}

/// Tcl calls this once it is safe, which is never while the engine runs.
int on_safe_point(ClientData /*data*/, Tcl_Interp* /*interp*/, int code) {
  // If the engine took the request, its own error is on the way, and says more than Tcl's would.
  const bool is_unanswered = state.monitor->take_stop_request();
  const bool unwinds = state.presses > (state.mode == Mode::batch ? 0 : 1);
  if (state.is_evaluating && (is_unanswered || unwinds)) {
    const bool keeps_message = !is_unanswered && code == TCL_ERROR;
    Tcl_Obj* message =
        keeps_message ? Tcl_DuplicateObj(Tcl_GetObjResult(state.interp)) : Tcl_NewStringObj("interrupted", -1);
    Tcl_CancelEval(state.interp, message, nullptr, unwinds ? TCL_CANCEL_UNWIND : 0);
  }
  return code;
}

}  // namespace

void install(Tcl_Interp* interp, Monitor& monitor, Mode mode) {
  struct sigaction action {};
  // A job that was started with Ctrl-C ignored keeps it so.
  sigaction(SIGINT, nullptr, &action);
  if (action.sa_handler == SIG_IGN && mode == Mode::batch) return;
  state.interp = interp;
  state.monitor = &monitor;
  state.mode = mode;
  state.handler = Tcl_AsyncCreate(on_safe_point, nullptr);
  // No SA_RESTART: a blocked read or poll must return.
  action.sa_handler = on_signal;
  action.sa_flags = mode == Mode::batch ? static_cast<int>(SA_RESETHAND) : 0;
  sigaction(SIGINT, &action, nullptr);
}

bool happened() { return state.presses > 0; }

void forget() {
  state.presses = 0;
  state.monitor->take_stop_request();
}

Evaluation::Evaluation() { state.is_evaluating = true; }
Evaluation::~Evaluation() { state.is_evaluating = false; }

}  // namespace ibsh::shell::interrupts
