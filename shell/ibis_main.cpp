// `ibis`: tclsh with ibis's commands. Apart from -port_num, every argument belongs to the script.

#include <cstdlib>

#include "base/text.h"
#include "shell/console.h"
#include "shell/secrets.h"
#include "swig/ibis_session.h"
#include "swig/package.h"

namespace ibsh::shell {
namespace {

void bind_numbered_port(tcl::Context& context, const std::string& number) {
  tcl::ibis_init(context);
  const std::string listing = tcl::ibis_get_local_ports_info(context);
  const auto ports = split_list(listing);
  const std::uint64_t index = try_parse_number(number).value_or(0) - 1;
  const std::string_view port = index < ports.size() ? ports[index] : "";
  const auto facts = split_list(port);
  if (facts.empty() || facts[2] != "ACTIVE")
    fail(ErrorKind::no_port, "Port {} is not ACTIVE: {}", printable(number), port);
  tcl::ibis_set_port(context, parse_number<std::uint64_t>(facts[0]));
  fmt::print("Port set to:{}\n", facts[0]);
  std::fflush(stdout);
}

void take_port_option(Tcl_Interp* interp) {
  auto arguments = tcl::texts_of(tcl::elements_of(Tcl_GetVar2Ex(interp, "argv", nullptr, TCL_GLOBAL_ONLY)));
  const auto option = std::ranges::find(arguments, "-port_num");
  if (Tcl_GetStartupScript(nullptr) != nullptr || option == arguments.end()) return;
  if (option + 1 == arguments.end()) fail(ErrorKind::usage, "-port_num needs the number of a local port, from 1");
  bind_numbered_port(tcl::Context::of(interp), option[1]);
  arguments.erase(option, option + 2);
  Tcl_SetVar2Ex(interp, "argv", nullptr, tcl::make_list(arguments), TCL_GLOBAL_ONLY);
  Tcl_SetVar2Ex(interp, "argc", nullptr, tcl::make_value(arguments.size()), TCL_GLOBAL_ONLY);
}

/// tclsh would do the same, but show keys in its stack trace.
void run_startup_script(Tcl_Interp* interp) {
  const char* encoding = nullptr;
  Tcl_Obj* script = Tcl_GetStartupScript(&encoding);
  if (script == nullptr) return;
  if (Tcl_FSEvalFileEx(interp, script, encoding) == TCL_OK) {
    // tclsh still has to run Tk's event loop, and `exit`.
    Tcl_SetStartupScript(Tcl_NewStringObj("/dev/null", -1), nullptr);
    return;
  }
  const tcl::Held details(Tcl_GetReturnOptions(interp, TCL_ERROR));
  const tcl::Held key(Tcl_NewStringObj("-errorinfo", -1));
  Tcl_Obj* stack = nullptr;
  Tcl_DictObjGet(nullptr, details.get(), key.get(), &stack);
  fmt::print(stderr, "{}\n", without_key_lines(tcl::text_of(stack != nullptr ? stack : Tcl_GetObjResult(interp))));
  Tcl_EvalEx(interp, "exit 1", -1, TCL_EVAL_GLOBAL);
  Tcl_Exit(1);
}

int start(Tcl_Interp* interp) {
  static Console console;
  commands::SessionOptions options;
  options.engine.timeout = std::chrono::milliseconds(800);
  if (Tcl_Init(interp) != TCL_OK) return TCL_ERROR;
  if (tcl::install(interp, std::make_shared<commands::Session>(options, console), tcl::Dialect::ibis) != TCL_OK)
    return TCL_ERROR;
  // Tcl 9 does not expand a tilde.
  if (const char* home = std::getenv("HOME"))
    Tcl_SetVar2Ex(interp, "tcl_rcFileName", nullptr, tcl::make_text(fmt::format("{}/.myapprc", home)), TCL_GLOBAL_ONLY);
  if (tcl::guarded(interp, [interp] { take_port_option(interp); }) != TCL_OK) {
    fmt::print("{}\n", Tcl_GetStringResult(interp));
    Tcl_Exit(1);
  }
  run_startup_script(interp);
  return TCL_OK;
}

}  // namespace
}  // namespace ibsh::shell

int main(int argc, char** argv) { Tcl_Main(argc, argv, ibsh::shell::start); }
