#pragma once

#include <tcl.h>

#include "base/monitor.h"

namespace ibsh::shell::interrupts {

enum class Mode {
  prompt,  ///< Ctrl-C cancels, which `catch` can stop; a second one unwinds through that
  batch,   ///< Ctrl-C unwinds at once, so that no script goes on changing things; a second one kills
};

/// During steps that must not be parted, a signal that would kill only unwinds, and is put off.
void install(Tcl_Interp* interp, Monitor& monitor, Mode mode);
/// Ends the process by the signal that was put off, if one was.
void end_if_put_off();

/// For the end of a command: on a busy host, the script could otherwise go on for a moment after a signal.
void catch_up();

/// Whether Ctrl-C was pressed since the last `forget`.
bool happened();
void forget();

/// While one lives, Ctrl-C also cancels the interpreter's evaluation.
class Evaluation {
 public:
  Evaluation();
  Evaluation(const Evaluation&) = delete;
  Evaluation& operator=(const Evaluation&) = delete;
  ~Evaluation();
};

}  // namespace ibsh::shell::interrupts
