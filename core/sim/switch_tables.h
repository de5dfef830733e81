#pragma once

#include "model/forwarding.h"
#include "sim/device.h"

namespace ibsh::sim {

/// Programs a switch. Where `tables` are unknown, it keeps what it has.
void program_lft(Device& device, const model::Forwarding& tables);
void program_mft(Device& device, const model::Forwarding& tables);

}  // namespace ibsh::sim
