#include "shell/signal_relay.h"

#include <csignal>
#include <thread>

namespace ibsh::shell {

SignalRelay& SignalRelay::start(Tcl_AsyncProc* at_safe_point) {
  auto* relay = new SignalRelay;
  Tcl_AsyncHandler handler = Tcl_AsyncCreate(at_safe_point, nullptr);
  // The thread inherits a full mask, so that signals interrupt the main thread's waits instead.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  std::thread([relay, handler] {
    for (;;) {
      if (sem_wait(&relay->posted_) == 0) Tcl_AsyncMark(handler);
    }
  }).detach();
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return *relay;
}

}  // namespace ibsh::shell
