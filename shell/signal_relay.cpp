#include "shell/signal_relay.h"

#include <csignal>
#include <thread>

namespace ibsh::shell {

SignalRelay& SignalRelay::start(Tcl_AsyncProc* at_safe_point) {
  auto* relay = new SignalRelay(Tcl_AsyncCreate(at_safe_point, nullptr));
  // The thread inherits a full mask, so that signals interrupt the main thread's waits instead.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  std::thread([relay] {
    for (;;) {
      if (sem_wait(&relay->posted_) == 0) relay->mark();
    }
  }).detach();
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return *relay;
}

}  // namespace ibsh::shell
