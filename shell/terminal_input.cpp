#include "shell/terminal_input.h"

#include <poll.h>
#include <unistd.h>

#include <cerrno>

#include "shell/interrupts.h"

namespace ibsh::shell {
namespace {

/// A transparent layer on top of the standard input channel.
struct Layer {
  Tcl_Channel below = nullptr;
  bool is_blocking = true;
};

Layer& layer_of(ClientData data) { return *static_cast<Layer*>(data); }
const Tcl_ChannelType& type_below(ClientData data) { return *Tcl_GetChannelType(layer_of(data).below); }
ClientData data_below(ClientData data) { return Tcl_GetChannelInstanceData(layer_of(data).below); }

int read_input(ClientData data, char* buffer, int size, int* error) {
  pollfd input{STDIN_FILENO, POLLIN, 0};
  // The wait is in slices, because Ctrl-C may come just before it.
  constexpr int slice_ms = 100;
  while (layer_of(data).is_blocking && poll(&input, 1, slice_ms) <= 0) {
    if (!interrupts::happened() || Tcl_AsyncReady() == 0) continue;
    *error = EINTR;
    return -1;
  }
  return type_below(data).inputProc(data_below(data), buffer, size, error);
}

Tcl_ChannelType make_type() {
  Tcl_ChannelType type{};
  type.typeName = "interruptible";
  type.version = TCL_CHANNEL_VERSION_5;
  type.inputProc = read_input;
  type.closeProc = TCL_CLOSE2PROC;
  type.close2Proc = [](ClientData /*data*/, Tcl_Interp* /*interp*/, int half) { return half == 0 ? 0 : EINVAL; };
  type.watchProc = [](ClientData data, int mask) { type_below(data).watchProc(data_below(data), mask); };
  type.getHandleProc = [](ClientData data, int direction, ClientData* handle) {
    return Tcl_GetChannelHandle(layer_of(data).below, direction, handle);
  };
  type.blockModeProc = [](ClientData data, int mode) {
    layer_of(data).is_blocking = mode == TCL_MODE_BLOCKING;
    return type_below(data).blockModeProc(data_below(data), mode);
  };
  // Scripts tell a terminal by its -mode option.
  type.getOptionProc = [](ClientData data, Tcl_Interp* interp, const char* name, Tcl_DString* value) {
    const auto get_option = type_below(data).getOptionProc;
    return get_option != nullptr ? get_option(data_below(data), interp, name, value) : TCL_OK;
  };
  return type;
}

}  // namespace

void make_terminal_input_interruptible(Tcl_Interp* interp) {
  static const Tcl_ChannelType type = make_type();
  static Layer layer;
  if (isatty(STDIN_FILENO) == 0) return;
  layer.below =
      Tcl_GetStackedChannel(Tcl_StackChannel(interp, &type, &layer, TCL_READABLE, Tcl_GetStdChannel(TCL_STDIN)));
}

}  // namespace ibsh::shell
