#include "shell/evaluator.h"

#include <unistd.h>

#include <cerrno>

#include "base/stop_point.h"
#include "base/text.h"
#include "commands/dispatch.h"
#include "shell/interrupts.h"
#include "shell/secrets.h"
#include "swig/unseen_problems.h"

namespace ibsh::shell {
namespace {

std::string error_detail(Tcl_Interp* interp, const char* option) {
  const tcl::Held details(Tcl_GetReturnOptions(interp, TCL_ERROR));
  const tcl::Held key(tcl::make_text(option));
  Tcl_Obj* value = nullptr;
  Tcl_DictObjGet(nullptr, details.get(), key.get(), &value);
  return value != nullptr ? tcl::text_of(value) : "";
}

}  // namespace

int Evaluator::evaluate(Tcl_Obj* script) {
  const tcl::Held held(script);
  const interrupts::Evaluation cancellable;
  return Tcl_EvalObjEx(interp_, script, TCL_EVAL_GLOBAL);
}

Ending Evaluator::run_and_print(Tcl_Obj* script) {
  return evaluate(script) == TCL_OK ? print_result() : report_error(false);
}

Ending Evaluator::run_command(std::span<const std::string> words) {
  try {
    const StoppableWork command(console_);
    const Ending ending = print(commands::run(*tcl::Context::of(interp_).session, words, format_));
    // A burn that is interrupted still reports on each target.
    return interrupts::happened() ? Ending::interrupted : ending;
  } catch (const Error& error) {
    return report(error);
  }
}

Ending Evaluator::report(const Error& error) {
  console_.error(error.what());
  return error.kind() == ErrorKind::interrupted ? Ending::interrupted : Ending::failed;
}

Ending Evaluator::run(Tcl_Obj* script) { return evaluate(script) == TCL_OK ? Ending::complete : report_error(true); }

Ending Evaluator::run_file(const std::string& path) {
  const tcl::Held name(tcl::make_text(path));
  const interrupts::Evaluation cancellable;
  return Tcl_FSEvalFileEx(interp_, name.get(), nullptr) == TCL_OK ? Ending::complete : report_error(true);
}

Ending Evaluator::report_error(bool with_stack) {
  const std::string message = tcl::text_of(Tcl_GetObjResult(interp_));
  const std::string code = error_detail(interp_, "-errorcode");
  if (code.starts_with("POSIX EPIPE") && message.find("\"stdout\"") != std::string::npos) {
    return Ending::output_closed;
  }

  const std::string info = error_detail(interp_, "-errorinfo");
  const std::string stack =
      info.starts_with(message) ? message + without_key_lines(info.substr(message.size())) : without_key_lines(info);
  // What the script printed comes before its error.
  if (Tcl_Channel out = Tcl_GetStdChannel(TCL_STDOUT)) Tcl_Flush(out);
  if (interrupts::happened()) {
    console_.leave_echo();
    console_.error(code.starts_with("POSIX EINTR") ? "interrupted" : message);
    return Ending::interrupted;
  }
  console_.error(with_stack && !stack.empty() ? stack : message);
  return Ending::failed;
}

Ending Evaluator::print_result() {
  Tcl_Obj* object = Tcl_GetObjResult(interp_);
  const commands::Result* result = tcl::Context::of(interp_).result_behind(object);
  if (result != nullptr) tcl::UnseenProblems::of_process().mark_seen(result->all_problems());
  try {
    const StoppableWork printing(console_);
    return result != nullptr ? print(*result) : write(render_table(tcl::text_of(object)));
  } catch (const Error& error) {
    return report(error);
  }
}

Ending Evaluator::print(const commands::Result& result) {
  const StoppableWork printing(console_);
  const Ending ending = write(result.render(format_, takes_colour(STDOUT_FILENO), screen_width()));
  if (ending != Ending::complete) return ending;
  if (result.problems.empty()) return result.has_findings ? Ending::attention : Ending::complete;
  // The warnings themselves may have scrolled away.
  console_.warn(fmt::format("the result is partial: {}", counted(result.problems.size(), "problem")));
  return Ending::attention;
}

Ending Evaluator::write(std::string_view text) {
  Tcl_Channel out = Tcl_GetStdChannel(TCL_STDOUT);
  if (out == nullptr) return text.empty() ? Ending::complete : Ending::output_closed;
  constexpr std::size_t piece_size = 1U << 16U;
  bool is_written = true;
  for (std::size_t done = 0; is_written && done < text.size(); done += piece_size) {
    const std::string_view piece = text.substr(done, piece_size);
    stop_point(static_cast<std::size_t>(std::ranges::count(piece, '\n')));
    is_written = Tcl_Write(out, piece.data(), static_cast<int>(piece.size())) >= 0;
  }
  if (is_written && Tcl_Flush(out) == TCL_OK) return Ending::complete;
  if (Tcl_GetErrno() == EPIPE) return Ending::output_closed;
  if (interrupts::happened()) return Ending::interrupted;
  console_.error("cannot write the output: " + describe_errno(Tcl_GetErrno()));
  return Ending::failed;
}

}  // namespace ibsh::shell
