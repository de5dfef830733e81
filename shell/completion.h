#pragma once

#include <tcl.h>

namespace ibsh::shell {

/// Binds Tab in readline to the completion of scripts/complete.tcl.
void install_completion(Tcl_Interp* interp);

}  // namespace ibsh::shell
