#pragma once

#include <tcl.h>

namespace ibsh::shell {

/// Lets Ctrl-C end a script's `gets stdin` on a terminal. Tcl's own channel reads again after any signal.
void make_terminal_input_interruptible(Tcl_Interp* interp);

}  // namespace ibsh::shell
