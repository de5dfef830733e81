#pragma once

// What the methods of ibis's sac* objects do.

#include "swig/context.h"
#include "swig/record_conversions.h"
#include "wire/sa.h"

namespace ibsh::tcl {

void define_query(Tcl_Interp* interp, const char* name, std::uint16_t attribute_id, const RecordClass& record_class);

/// Creates the read-only variable for a bit of a component mask, in decimal or hex as ibis has it.
void define_mask(Tcl_Interp* interp, const std::string& name, unsigned bit);

/// Returns a handle for each record of the answer, each followed by a space. It is empty after any failure too.
std::string ask_sa(Context& context, wire::Method method, std::uint16_t attribute_id,
                   std::span<const std::uint8_t> record, ComponentMask mask);

template <class Layout>
std::string ask_sa(Context& context, wire::Method method, const Layout& record, ComponentMask mask) {
  return ask_sa(context, method, Layout::id, wire::bytes_of(record), mask);
}

/// How the last `ask_sa` ended, as a dict; empty before the first.
Tcl_Obj* last_sa_status(Context& context);

}  // namespace ibsh::tcl
