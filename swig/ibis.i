// ibis's vocabulary, but for sac.i and cc.i. The module's entry point, Ibisbindings_Init, needs the interpreter's Context to exist.
%module ibisbindings

%include "objects.i"

%{
#include "swig/ibis_pm.h"
#include "swig/ibis_session.h"
#include "swig/ibis_vendor.h"
%}

%init %{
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
