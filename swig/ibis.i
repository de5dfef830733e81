// ibis's vocabulary. The module's entry point, Ibisbindings_Init, needs the interpreter's Context to exist.
%module ibisbindings

%nodefaultctor;
%nodefaultdtor;
%include "typemaps.i"

%{
#include "swig/ibis_pm.h"
#include "swig/ibis_session.h"
#include "swig/ibis_vendor.h"
%}

// SWIG has just created its own class commands; ours replace them.
%init %{
  ibsh::tcl::Objects& objects = ibsh::tcl::Context::of(interp).objects;
  for (const swig_command_info& command : swig_commands) {
    if (command.wrapper != SWIG_ObjectConstructor) continue;
    objects.define_class(interp, ibsh::tcl::ObjectClass::from(*static_cast<const swig_class*>(command.clientdata)));
  }
  objects.define_object(interp, "ibis_opts", "ibis_opt_t", &ibsh::tcl::Context::of(interp).ibis.options);
%}

%rename(ibis_opt_t) ibsh::tcl::IbisOptions;
%include "swig/ibis_options.h"
%include "swig/ibis_session.h"

%tcl_value(std::vector<std::uint16_t>)
%tcl_value(std::vector<std::uint8_t>)
%include "swig/ibis_pm.h"

%tcl_value(ibsh::tcl::DwordList)
%tcl_value(ibsh::tcl::ByteList)
%include "swig/ibis_vendor.h"

%include "sm.i"
