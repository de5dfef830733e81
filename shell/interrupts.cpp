#include "shell/interrupts.h"

#include <csignal>

#include "shell/signal_relay.h"
#include "swig/fatal_signals.h"

namespace ibsh::shell::interrupts {
namespace {

/// A signal handler can reach only globals.
struct State {
  Tcl_Interp* interp = nullptr;
  Monitor* monitor = nullptr;
  SignalRelay* relay = nullptr;
  Mode mode = Mode::prompt;
  bool is_evaluating = false;
  std::atomic<int> presses = 0;
  std::atomic<int> put_off = 0;  ///< the signal that would have ended the process
} state;

bool unwinds() { return state.put_off != 0 || state.presses > (state.mode == Mode::batch ? 0 : 1); }

void on_signal(int signal) {
  if (signal != SIGINT || (state.mode == Mode::batch && state.presses > 0)) {
    // A dropped ssh connection must not leave a flash open and a sector erased.
    if (!state.monitor->is_uninterrupted()) return tcl::end_by_signal(signal);
    state.put_off = signal;
  }
  ++state.presses;
  // Tcl hears of it a moment later, and until then a `catch` must not let the next change through.
  state.monitor->request_stop(unwinds() ? Monitor::Stop::lasting : Monitor::Stop::once);
  state.relay->post();
}

/// Tcl calls this once it is safe, which is never while the engine runs.
int on_safe_point(ClientData /*data*/, Tcl_Interp* /*interp*/, int code) {
  // If the engine has taken the request, its own error has cancelled the command.
  if (state.monitor->take_stop_request() && state.is_evaluating) {
    // An error that is on its way says more than ours would.
    Tcl_Obj* message =
        code == TCL_ERROR ? Tcl_DuplicateObj(Tcl_GetObjResult(state.interp)) : Tcl_NewStringObj("interrupted", -1);
    Tcl_CancelEval(state.interp, message, nullptr, unwinds() ? TCL_CANCEL_UNWIND : 0);
  }
  return code;
}

}  // namespace

void install(Tcl_Interp* interp, Monitor& monitor, Mode mode) {
  state.interp = interp;
  state.monitor = &monitor;
  state.mode = mode;
  state.relay = &SignalRelay::start(on_safe_point);
  for (const int signal : tcl::fatal_signals) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    // A job that was started in the background, or by nohup, goes on ignoring it.
    if (action.sa_handler == SIG_IGN && (signal != SIGINT || mode == Mode::batch)) continue;
    // No SA_RESTART: a blocked read or poll must return.
    action.sa_handler = on_signal;
    action.sa_flags = 0;
    sigaction(signal, &action, nullptr);
  }
  // Past `ulimit -f`, a write should fail as on a full disk. Unlike SIG_IGN, a handler does not pass to children.
  std::signal(SIGXFSZ, [](int /*signal*/) {});
}

void end_if_put_off() {
  if (state.put_off != 0) tcl::end_by_signal(state.put_off);
}

void catch_up() {
  if (happened() && state.monitor->is_stop_requested()) state.relay->mark();
}

bool happened() { return state.presses > 0; }

void forget() {
  end_if_put_off();
  state.presses = 0;
  state.monitor->request_stop(Monitor::Stop::none);
}

Evaluation::Evaluation() { state.is_evaluating = true; }
Evaluation::~Evaluation() { state.is_evaluating = false; }

}  // namespace ibsh::shell::interrupts
