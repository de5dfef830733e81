#include "swig/package.h"

#include "base/stop_point.h"
#include "commands/dispatch.h"
#include "commands/site_defaults.h"
#include "scripts/library.h"
#include "swig/fatal_signals.h"
#include "swig/ibis_session.h"
#include "swig/site_script.h"
#include "swig/unseen_problems.h"

extern "C" {
// NOLINTBEGIN(readability-identifier-naming)
int Ibisbindings_Init(Tcl_Interp* interp);
int Ibissac_Init(Tcl_Interp* interp);
int Ibiscc_Init(Tcl_Interp* interp);
// NOLINTEND(readability-identifier-naming)

/// The shell exports this, so that the loadable package, a second copy of this code, finds the shell's session.
[[gnu::visibility("default")]] std::shared_ptr<ibsh::commands::Session>* ibsh_process_session = nullptr;
}

namespace ibsh::tcl {
namespace {

using Words = std::span<Tcl_Obj* const>;

commands::Result run_and_track_problems(commands::Session& session, std::span<const std::string> words) {
  commands::Result result = commands::run(session, words);
  const commands::Command* command = commands::take_command(words);
  if (command == nullptr) return result;
  if (command->name == "problems") {
    UnseenProblems::of_process().mark_seen(session.problems());
  } else {
    UnseenProblems::of_process().add({fmt::format("`ib {}`", command->name), "ib problems"}, result.all_problems());
  }
  return result;
}

Tcl_Obj* run_ib(Context& context, Words words) {
  context.last.reset();
  commands::Session& session = *context.session;
  const DeferredSignals signals(session.monitor());
  commands::Result result = [&] {
    const StoppableWork command(session.monitor());
    return run_and_track_problems(session, texts_of(words));
  }();
  const StoppableWork conversion(session.monitor());
  std::string text = result.format ? result.render(*result.format) : "";
  if (text.ends_with('\n')) text.pop_back();
  Tcl_Obj* object =
      result.format ? make_text(text) : make_value(result.for_scripts ? *result.for_scripts : result.value);
  return context.last.emplace(object, std::move(result)).object.get();
}

/// `::ibsh::complete_ib START WORD...`
Tcl_Obj* complete_ib(Context& context, Words words) {
  if (words.empty()) fail(ErrorKind::usage, "wrong # args: should be \"complete_ib start ?word ...?\"");
  return make_list(commands::complete(*context.session, texts_of(words.subspan(1)), text_of(words[0])));
}

template <Tcl_Obj* (*Command)(Context&, Words)>
void define_command(Tcl_Interp* interp, const char* name) {
  const auto call = [](ClientData /*data*/, Tcl_Interp* caller, int count, Tcl_Obj* const* words) {
    return guarded(caller, [&] {
      Tcl_SetObjResult(caller, Command(Context::of(caller), Words(words, static_cast<std::size_t>(count)).subspan(1)));
    });
  };
  Tcl_CreateObjCommand(interp, name, call, nullptr, nullptr);
}

void define_constants(Tcl_Interp* interp) {
  using enum LogLevel;
  static std::array<std::pair<const char*, LogLevel>, 7> levels{{{"IBIS_LOG_NONE", none},
                                                                 {"IBIS_LOG_ERROR", error},
                                                                 {"IBIS_LOG_INFO", info},
                                                                 {"IBIS_LOG_VERBOSE", verbose},
                                                                 {"IBIS_LOG_DEBUG", debug},
                                                                 {"IBIS_LOG_FUNCS", funcs},
                                                                 {"IBIS_LOG_FRAMES", frames}}};
  for (auto& [name, level] : levels)
    Tcl_LinkVar(interp, name, reinterpret_cast<char*>(&level), TCL_LINK_UCHAR | TCL_LINK_READ_ONLY);
  static const char* source_version = "undefined";
  Tcl_LinkVar(interp, "ibisSourceVersion", reinterpret_cast<char*>(&source_version),
              TCL_LINK_STRING | TCL_LINK_READ_ONLY);
}

void write_line(std::string_view line) {
  Tcl_Channel out = Tcl_GetStdChannel(TCL_STDOUT);
  if (out == nullptr) return;
  const std::string text = std::string(line) + '\n';
  if (Tcl_Write(out, text.data(), static_cast<int>(text.size())) < 0 || Tcl_Flush(out) != TCL_OK)
    fail(ErrorKind::io, "cannot write the output: {}", describe_errno(Tcl_GetErrno()));
}

void end_process_session(ClientData /*data*/) {
  // `exit` deletes no interpreter, and the port must still be drained and closed.
  (*ibsh_process_session)->close();
  (*ibsh_process_session)->recording() = {};
}

}  // namespace

int install(Tcl_Interp* interp, std::shared_ptr<commands::Session> session, Dialect dialect, const char* ibis_version) {
  if (Tcl_InitStubs(interp, TCL_VERSION, 0) == nullptr) return TCL_ERROR;
  if (Context::exists(interp)) return TCL_OK;
  if (ibsh_process_session == nullptr) {
    ibsh_process_session = new std::shared_ptr(session);
    session->set_site_script_loader(load_site_script);
    session->set_line_sink(write_line);
    Tcl_CreateExitHandler(end_process_session, nullptr);
  }
  Context::create(interp, std::move(session), dialect);
  for (const auto start_module : {Ibisbindings_Init, Ibissac_Init, Ibiscc_Init}) {
    if (start_module(interp) != TCL_OK) return TCL_ERROR;
  }
  define_constants(interp);
  define_command<run_ib>(interp, "ib");
  define_command<complete_ib>(interp, "::ibsh::complete_ib");
  if (Tcl_EvalEx(interp, library_script, -1, TCL_EVAL_GLOBAL) != TCL_OK) return TCL_ERROR;
  if (Tcl_PkgProvideEx(interp, "ibis", ibis_version, nullptr) != TCL_OK) return TCL_ERROR;
  return Tcl_PkgProvideEx(interp, "ibsh", IBSH_VERSION, nullptr);
}

}  // namespace ibsh::tcl

int Ibsh_Init(Tcl_Interp* interp) {
  using namespace ibsh;
  // In plain tclsh, a partial result must still be seen.
  struct StandardError : Monitor {
    void warn(std::string_view message) override { fmt::print(stderr, "warning: {}\n", message); }
  };
  static StandardError monitor;
  auto session = ibsh_process_session != nullptr ? *ibsh_process_session : nullptr;
  const auto start_session = [&] {
    commands::SessionOptions options = commands::site_options();
    options.node_name_map = commands::site_name_map(monitor);
    session = std::make_shared<commands::Session>(std::move(options), monitor);
  };
  if (Tcl_InitStubs(interp, TCL_VERSION, 0) == nullptr || (!session && tcl::guarded(interp, start_session) != TCL_OK))
    return TCL_ERROR;
  return tcl::install(interp, std::move(session), tcl::Dialect::ibsh, IBIS_PACKAGE_VERSION);
}
