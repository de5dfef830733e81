#include "swig/site_script.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "swig/tcl_values.h"

namespace ibsh::tcl {
namespace {

constexpr const char* vocabulary = R"tcl(
namespace eval site {variable bodies {} facts {}}
proc check {code body} {
    if {![regexp {^[a-z][a-z0-9_]*$} $code]} {error "a code is lower-case letters, digits and _, not \"$code\""}
    if {[dict exists $site::bodies $code]} {error "there are two checks named $code"}
    dict set site::bodies $code $body
}
proc finding {severity place message {hint ""}} {site::report $severity $place $message $hint}
proc exit {args} {error "a check cannot exit"}
proc ib {args} {error "a check has no ib command: use \$nodes, \$links and \$counters"}
proc site::run {code} {
    apply [list [dict keys $::site::facts] [dict get $::site::bodies $code]] {*}[dict values $::site::facts]
}
)tcl";

/// Tcl parses nested commands and array indexes by recursion, and a deep enough nest overflows the stack.
void require_modest(std::string_view text) {
  constexpr std::size_t most_bytes = std::size_t{1} << 20U;
  constexpr std::size_t deepest = 500;
  // A closing bracket may be quoted and close nothing, so the depth alone is no bound.
  constexpr std::size_t most_brackets = 20'000;
  std::size_t depth = 0;
  std::size_t brackets = 0;
  for (const char c : text.substr(0, most_bytes)) {
    if ((c == ']' || c == ')' || c == '}') && depth > 0) --depth;
    if ((c == '[' || c == '(' || c == '{') && ++depth > deepest)
      fail(ErrorKind::file, "it is nested too deeply: a site file may have {} levels of brackets and braces", deepest);
    if ((c == '[' || c == '(') && ++brackets > most_brackets)
      fail(ErrorKind::file, "it has over {} brackets, which is the limit for a site file", most_brackets);
  }
  if (text.size() > most_bytes) fail(ErrorKind::file, "it holds over 1 MiB, which is the limit for a site file");
}

class TclSiteScript : public commands::SiteScript {
 public:
  TclSiteScript(const TextFile& file, Monitor& monitor) : monitor_(monitor) {
    if (Tcl_Init(interp()) != TCL_OK) fail(ErrorKind::io, "Tcl did not start: {}", Tcl_GetStringResult(interp()));
    evaluate(make_text(vocabulary));
    Tcl_CreateObjCommand(interp(), "::site::report", take_report, this, nullptr);
    // Ctrl-C cancels only the shell's interpreter. A time limit that is always put off lets this one look too.
    Tcl_LimitAddHandler(interp(), TCL_LIMIT_TIME, go_on_unless_stopped, this, nullptr);
    go_on_unless_stopped(this, interp());
    Tcl_LimitTypeSet(interp(), TCL_LIMIT_TIME);
    std::string text(file.text());
    if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
    std::erase(text, '\r');
    try {
      evaluate(make_text(text));
    } catch (const Error& error) {
      fail(error.kind(), "line {}: {}", Tcl_GetErrorLine(interp()), printable(error.what()));
    }
  }

  std::vector<std::string> codes() override {
    return texts_of(elements_of(evaluate(make_text("dict keys $site::bodies"))));
  }

  void show(const Record& facts) override {
    Tcl_SetVar2Ex(interp(), "::site::facts", nullptr, make_value(facts), TCL_GLOBAL_ONLY);
  }

  void run(const std::string& code, const Report& report) override {
    report_ = report;
    evaluate(make_value(List{"site::run", code}));
  }

 private:
  Tcl_Interp* interp() const { return interp_.get(); }

  Tcl_Obj* evaluate(Tcl_Obj* script) {
    const Held held(script);
    const int status = Tcl_EvalObjEx(interp(), script, TCL_EVAL_GLOBAL);
    if (is_stopped_) fail(ErrorKind::interrupted, "interrupted");
    if (status != TCL_OK) throw Error(ErrorKind::file, text_of(Tcl_GetObjResult(interp())));
    return Tcl_GetObjResult(interp());
  }

  static int take_report(ClientData data, Tcl_Interp* interp, int count, Tcl_Obj* const* words) {
    return guarded(interp, [&] {
      const Report& report = static_cast<TclSiteScript*>(data)->report_;
      if (!report || count != 5) fail(ErrorKind::usage, "`finding` belongs in the body of a check");
      report(texts_of(std::span(words + 1, 4)));
    });
  }

  static void go_on_unless_stopped(ClientData data, Tcl_Interp* interp) {
    auto& script = *static_cast<TclSiteScript*>(data);
    script.is_stopped_ |= script.monitor_.take_stop_request();
    if (script.is_stopped_) return;
    Tcl_Time limit{};
    Tcl_GetTime(&limit);
    ++limit.sec;
    Tcl_LimitSetTime(interp, &limit);
  }

  std::unique_ptr<Tcl_Interp, void (*)(Tcl_Interp*)> interp_{Tcl_CreateInterp(), Tcl_DeleteInterp};
  Monitor& monitor_;
  Report report_;
  bool is_stopped_ = false;
};

}  // namespace

std::unique_ptr<commands::SiteScript> load_site_script(const TextFile& file, Monitor& monitor) {
  require_modest(file.text());
  return std::make_unique<TclSiteScript>(file, monitor);
}

}  // namespace ibsh::tcl
