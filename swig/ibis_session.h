#pragma once

// ibis's session commands. SWIG reads this file too: parameters have the names that ibis's usage messages show.

#include <cstdint>
#include <string>

#include "engine/engine.h"

namespace ibsh::tcl {

struct Context;

int ibis_init(Context& context);
int ibis_exit(Context& context);
std::string ibis_get_local_ports_info(Context& context);
int ibis_set_port(Context& context, std::uint64_t guid);
std::uint64_t ibis_get_port(Context& context);
int ibis_set_transaction_timeout(Context& context, std::uint32_t timeout_ms);
int ibis_set_verbosity(Context& context, std::uint8_t level);
int ibis_puts(Context& context, std::uint8_t verbosity, const std::string& msg);

#ifndef SWIG
enum class LogLevel : std::uint8_t { none = 0, error = 1, info = 2, verbose = 4, debug = 8, funcs = 16, frames = 32 };

/// What an object's method returns if no reply came.
constexpr int no_reply_code = 6;

/// In the `ibis` dialect, fails until a script has bound a port.
void require_bound(const Context& context);
/// The engine for one of ibis's commands.
engine::Engine& bound_engine(Context& context);
/// ibis's commands return only a code for a failure; the reason goes to the log.
void log_failure(Context& context, const std::string& message);
#endif

}  // namespace ibsh::tcl
