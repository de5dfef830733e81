#pragma once

#include <array>
#include <csignal>

#include "base/monitor.h"

namespace ibsh::tcl {

/// The signals that users, terminals and batch systems end a process with, and that can be caught.
constexpr std::array fatal_signals{SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU};

/// Ends the process as this signal would, but leaves no unfinished file. Safe in a signal handler.
void end_by_signal(int signal);

/// For a program that handles no signals itself, such as tclsh. While one lives, a signal that would kill in the middle
/// of steps that must not be parted asks them to stop, and kills when this ends.
class DeferredSignals {
 public:
  explicit DeferredSignals(Monitor& monitor);
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals();

 private:
  sigset_t taken_over_{};
};

}  // namespace ibsh::tcl
