#pragma once

#include "transport/transport.h"

namespace ibsh::transport {

/// Sends SMPs through `smi`, if there is one, and the other classes through `gsi`. Mostly all three are one port.
std::unique_ptr<Transport> open_umad_transport(const LocalPort& port, const LocalPort* smi, const LocalPort& gsi);

}  // namespace ibsh::transport
