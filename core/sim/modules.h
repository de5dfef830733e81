#pragma once

#include "readings/module.h"
#include "sim/vendor_agents.h"

namespace ibsh::sim {

/// The InfiniBand port that a register's index names, if there is one.
std::optional<PortNumber> port_at(const Device& device, wire::LocalPortIndex index);

/// How many of its module's lanes a port has.
std::size_t module_lane_count(const Device& device, PortNumber port);

// These give none where a twin's snapshot does not tell.
/// With the port's lanes.
std::optional<readings::Module> module_at(const Device& device, PortNumber port);
/// With the lanes of all the ports that share it.
std::optional<readings::Module> module_in_cage_of(const Device& device, PortNumber port);

wire::ModuleFlagsPage flags_page_of(const Device& device, PortNumber port);

/// PLIB, PMLP, PMAOS and MCIA, for reading.
wire::RegisterStatus answer_module_register(const Device& device, const RegisterAccess& access);

}  // namespace ibsh::sim
