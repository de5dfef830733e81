#pragma once

#include "shell/console.h"
#include "swig/context.h"

namespace ibsh::shell {

/// How an evaluation, and the printing of its result, came out. A result needs `attention` if it is partial, or
/// reports a fault.
enum class Ending { complete, attention, failed, interrupted, output_closed };

/// Runs Tcl for the user, and shows results and errors.
class Evaluator {
 public:
  Evaluator(Tcl_Interp* interp, Console& console, Format format)
      : interp_(interp), console_(console), format_(format) {}

  /// Prints the result, or the error's message.
  Ending run_and_print(Tcl_Obj* script);
  /// Runs `ib WORD...` and prints its result, which never becomes a Tcl value.
  Ending run_command(std::span<const std::string> words);
  /// As in a script: prints no result, and an error with its stack.
  Ending run(Tcl_Obj* script);
  Ending run_file(const std::string& path);
  /// Prints the result of the last `run`.
  Ending print_result();

  Ending write(std::string_view text);
  Tcl_Interp* interp() const { return interp_; }

 private:
  int evaluate(Tcl_Obj* script);
  Ending report_error(bool with_stack);
  Ending report(const Error& error);
  Ending print(const commands::Result& result);

  Tcl_Interp* interp_;
  Console& console_;
  Format format_;
};

}  // namespace ibsh::shell
