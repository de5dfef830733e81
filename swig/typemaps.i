// Typemaps only forward: the conversions are plain C++, in conversions.h and objects.h.

%{
#include "swig/context.h"
#include "swig/conversions.h"

#undef SWIG_GetArgs
#define SWIG_GetArgs(interp, objc, objv, format, ...) ibsh::tcl::check_argument_count(interp, objc, format)

static const char* class_name_of(const swig_type_info* type) { return static_cast<const swig_class*>(type->clientdata)->name; }
%}

%exception {
  try {
    $action
  } catch (const std::exception& exception) {
    ibsh::tcl::raise(interp, exception);
    SWIG_fail;
  }
}

%typemap(in, numinputs=0) ibsh::tcl::Context& { $1 = &ibsh::tcl::Context::of(interp); }

// A pointer to a wrapped struct is a handle.
%typemap(in) SWIGTYPE* {
  $1 = static_cast<$1_ltype>(ibsh::tcl::take_object(interp, "$symname", $argnum, $input, class_name_of($1_descriptor)));
  if ($1 == nullptr) SWIG_fail;
}
%typemap(out) SWIGTYPE* {
  Tcl_SetObjResult(interp, ibsh::tcl::Context::of(interp).objects.make_handle($1, class_name_of($1_descriptor)));
}

// Everything else is a value. SWIG passes a member of class type by pointer.
%define %tcl_value(TYPE...)
%typemap(in) TYPE {
  if (ibsh::tcl::take_argument(interp, "$1_name", $input, $1) != TCL_OK) SWIG_fail;
}
%typemap(in) TYPE* ($*1_ltype value), const TYPE& ($*1_ltype value) {
  if (ibsh::tcl::take_argument(interp, "$1_name", $input, value) != TCL_OK) SWIG_fail;
  $1 = &value;
}
%typemap(out) TYPE { Tcl_SetObjResult(interp, ibsh::tcl::to_tcl($1)); }
%typemap(out) TYPE*, const TYPE& { Tcl_SetObjResult(interp, ibsh::tcl::to_tcl(*$1)); }
%enddef

// SWIG sees only the names of these types, since it does not read their headers.
namespace std {
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned int uint32_t;
class string;
template <class Entry, size_t Size> class array;
}
namespace ibsh {
class DirectedRoute;
namespace wire {
class Be16;
class Be24;
class Be32;
class Be64;
struct Key;
struct WireGid;
struct DescriptionText;
struct VlArbEntry;
template <size_t Size> class Bytes;
}
}

%tcl_value(bool)
%tcl_value(int)
%tcl_value(std::uint8_t)
%tcl_value(std::uint16_t)
%tcl_value(std::uint32_t)
%tcl_value(std::uint64_t)
%tcl_value(std::string)
%tcl_value(ibsh::DirectedRoute)
%tcl_value(ibsh::wire::Be16)
%tcl_value(ibsh::wire::Be24)
%tcl_value(ibsh::wire::Be32)
%tcl_value(ibsh::wire::Be64)
%tcl_value(ibsh::wire::Key)
%tcl_value(ibsh::wire::WireGid)
%tcl_value(ibsh::wire::DescriptionText)
%tcl_value(ibsh::wire::Bytes<6>)
%tcl_value(ibsh::wire::Bytes<8>)
%tcl_value(ibsh::wire::Bytes<30>)
%tcl_value(ibsh::wire::Bytes<54>)
%tcl_value(ibsh::wire::Bytes<64>)
%tcl_value(std::array<ibsh::wire::Be16, 32>)
%tcl_value(std::array<ibsh::wire::Be64, 8>)
%tcl_value(std::array<ibsh::wire::VlArbEntry, 32>)
