#pragma once

#include <semaphore.h>
#include <tcl.h>

namespace ibsh::shell {

/// Carries a signal to a Tcl async handler. In Tcl 8.6 `Tcl_AsyncMark` takes the notifier's lock, so a signal handler
/// that calls it can deadlock; here a thread of its own calls it.
class SignalRelay {
 public:
  /// Tcl will call `at_safe_point` in this thread. The relay lasts as long as the process.
  static SignalRelay& start(Tcl_AsyncProc* at_safe_point);

  /// Safe in a signal handler.
  void post() { sem_post(&posted_); }
  /// Does the thread's work at once, for a caller that is no signal handler.
  void mark() { Tcl_AsyncMark(handler_); }

 private:
  explicit SignalRelay(Tcl_AsyncHandler handler) : handler_(handler) { sem_init(&posted_, 0, 0); }

  Tcl_AsyncHandler handler_;
  sem_t posted_{};
};

}  // namespace ibsh::shell
