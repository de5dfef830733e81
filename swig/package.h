#pragma once

#include "swig/context.h"

namespace ibsh::tcl {

/// Gives an interpreter both vocabularies. Every interpreter of this process that loads the package later shares
/// `session`, so a script cannot get out from under --read-only or --sim by making a new one.
int install(Tcl_Interp* interp, std::shared_ptr<commands::Session> session, Dialect dialect,
            const char* ibis_version = "1.5.7");

}  // namespace ibsh::tcl

/// The entry point for `package require ibsh` and `package require ibis`.
extern "C" [[gnu::visibility("default")]] int Ibsh_Init(Tcl_Interp* interp);  // NOLINT(readability-identifier-naming)
