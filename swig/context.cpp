#include "swig/context.h"

namespace ibsh::tcl {
namespace {

constexpr const char* context_key = "ibsh";

void destroy(ClientData context, Tcl_Interp* /*interp*/) { delete static_cast<Context*>(context); }

}  // namespace

Context& Context::create(Tcl_Interp* interp, std::shared_ptr<commands::Session> session, Dialect dialect) {
  Tcl_SetAssocData(interp, context_key, destroy, new Context(std::move(session), dialect));
  return of(interp);
}

Context& Context::of(Tcl_Interp* interp) {
  return *static_cast<Context*>(Tcl_GetAssocData(interp, context_key, nullptr));
}
bool Context::exists(Tcl_Interp* interp) { return Tcl_GetAssocData(interp, context_key, nullptr) != nullptr; }

const commands::Result* Context::result_behind(const Tcl_Obj* object) const {
  return last && last->object.get() == object ? &last->result : nullptr;
}

}  // namespace ibsh::tcl
