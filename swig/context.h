#pragma once

#include <fstream>

#include "commands/session.h"
#include "swig/ibis_options.h"
#include "swig/objects.h"
#include "swig/sac_state.h"

namespace ibsh::tcl {

enum class Dialect {
  ibsh,  ///< ibis's commands open the default port by themselves
  ibis,  ///< they fail until ibis_init and ibis_set_port
};

/// Where ibis's session commands have got to.
struct IbisState {
  IbisOptions options;
  bool is_initialized = false;
  bool is_bound = false;
  Guid port;
  SacState sac;
  std::ofstream log;
  std::uint16_t bm_sequence = 0;  ///< of the last bbm* request
};

/// The state of one interpreter, which owns it.
struct Context {
  /// The last result of `ib`, which has lost its types in Tcl.
  struct LastResult {
    LastResult(Tcl_Obj* value, commands::Result typed) : object(value), result(std::move(typed)) {}
    Held object;
    commands::Result result;
  };

  Context(std::shared_ptr<commands::Session> shared, Dialect spoken) : session(std::move(shared)), dialect(spoken) {}

  static Context& create(Tcl_Interp* interp, std::shared_ptr<commands::Session> session, Dialect dialect);
  static Context& of(Tcl_Interp* interp);
  static bool exists(Tcl_Interp* interp);

  /// The typed result behind `object`, if that is what `ib` last returned; else null.
  const commands::Result* result_behind(const Tcl_Obj* object) const;

  std::shared_ptr<commands::Session> session;
  Dialect dialect;
  IbisState ibis;
  Objects objects;
  std::optional<LastResult> last;
};

}  // namespace ibsh::tcl
