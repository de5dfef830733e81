#pragma once

#include "readings/module.h"

namespace ibsh::sim {

/// The memory of a module that is plugged in.
wire::ModuleImage memory_of(const readings::Module& whole);
/// What the firmware makes of that memory.
wire::ModulePage page_of(const readings::Module& whole, bool is_in_microwatts);

}  // namespace ibsh::sim
