#pragma once

#include "access/device.h"
#include "access/transfer.h"
#include "mgmt/peripherals.h"

namespace ibsh::access {

Bus cpu_bus(const mgmt::Endpoint& endpoint, mgmt::CpuWidth width);
Bus i2c_bus(const mgmt::Endpoint& endpoint, mgmt::I2cDevice device);

/// The configuration space, by the first of class 0x0A, class 0x09 and SMPs that answers, or only by `via`. Fails if
/// the device has locked it.
Bus cr_bus(const Context& context, const Device& device, std::optional<wire::MadClass> via, std::uint64_t end_address,
           std::optional<std::uint32_t> mask);

}  // namespace ibsh::access
