#pragma once

#include "sim/vendor_agents.h"
#include "wire/port_status_registers.h"

namespace ibsh::sim {

constexpr std::array phy_registers{wire::Ppcnt::id,
                                   wire::Pddr::id,
                                   wire::Pphcr::id,
                                   wire::Paos::id,
                                   wire::Ptys::id,
                                   wire::Sltp::id,
                                   wire::Pmaos::id,
                                   wire::test_mode_registers[0],
                                   wire::test_mode_registers[1]};

/// Those registers, for reading.
wire::RegisterStatus answer_phy_register(Device& device, const RegisterAccess& access);

}  // namespace ibsh::sim
