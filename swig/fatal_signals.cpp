#include "swig/fatal_signals.h"

#include <atomic>

#include "base/atomic_file.h"

namespace ibsh::tcl {
namespace {

/// A signal handler can reach only globals.
std::atomic<Monitor*> deferring_monitor = nullptr;
std::atomic<int> deferred_signal = 0;

void defer_or_end(int signal) {
  Monitor& monitor = *deferring_monitor;
  if (!monitor.is_uninterrupted()) return end_by_signal(signal);
  deferred_signal = signal;
  monitor.request_stop(Monitor::Stop::lasting);
}

}  // namespace

void end_by_signal(int signal) {
  AtomicFile::remove_unfinished();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

DeferredSignals::DeferredSignals(Monitor& monitor) {
  deferring_monitor = &monitor;
  sigemptyset(&taken_over_);
  for (const int signal : fatal_signals) {
    struct sigaction action {};
    if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) continue;
    action.sa_handler = defer_or_end;
    action.sa_flags = 0;
    sigaction(signal, &action, nullptr);
    sigaddset(&taken_over_, signal);
  }
}

DeferredSignals::~DeferredSignals() {
  for (const int signal : fatal_signals) {
    if (sigismember(&taken_over_, signal) == 1) std::signal(signal, SIG_DFL);
  }
  if (deferred_signal != 0) end_by_signal(deferred_signal);
}

}  // namespace ibsh::tcl
