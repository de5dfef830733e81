#pragma once

// Text, results and errors on their way between C++ and Tcl.

#include <tcl.h>

#include <exception>
#include <span>

#include "base/value.h"

namespace ibsh::tcl {

/// Keeps a Tcl value alive.
class Held {
 public:
  explicit Held(Tcl_Obj* object) : object_(object) { Tcl_IncrRefCount(object_); }
  Held(const Held&) = delete;
  Held& operator=(const Held&) = delete;
  ~Held() { Tcl_DecrRefCount(object_); }
  Tcl_Obj* get() const { return object_; }

 private:
  Tcl_Obj* object_;
};

Tcl_Obj* make_text(std::string_view utf8);
std::string text_of(Tcl_Obj* object);
/// Tcl's own bytes, without a copy: for numbers and keywords.
std::string_view view_of(Tcl_Obj* object);

/// Fails if it is no list.
std::span<Tcl_Obj* const> elements_of(Tcl_Obj* list);
std::vector<std::string> texts_of(std::span<Tcl_Obj* const> objects);
Tcl_Obj* make_list(std::span<const std::string> words);

/// Records become dicts, in which what is unknown has no key.
Tcl_Obj* make_value(const Value& value);

/// Makes an exception the interpreter's error, with `errorCode` `{IBSH KIND}`. Returns TCL_ERROR.
int raise(Tcl_Interp* interp, const std::exception& exception);

/// Runs `work` for a Tcl command: no exception may cross Tcl's C frames.
template <class Work>
int guarded(Tcl_Interp* interp, Work&& work) {
  try {
    work();
    return TCL_OK;
  } catch (const std::exception& exception) {
    return raise(interp, exception);
  }
}

}  // namespace ibsh::tcl
