#pragma once

#include "sim/vendor_agents.h"

namespace ibsh::sim {

/// PLIB, PMLP and MCIA, for reading.
wire::RegisterStatus answer_module_register(const Device& device, const RegisterAccess& access);

}  // namespace ibsh::sim
