#pragma once

#include "access/device.h"

namespace ibsh::access {

/// Writes one port's PortInfo in the way that hardware wants it.
class PortWriter {
 public:
  /// `capabilities` is the PortInfo of the port itself, or of port 0 on a switch.
  PortWriter(const Device& device, PortNumber port, const wire::PortInfo& capabilities);

  /// Returns the device's answer. `smp` may reach the device by another way than the one that found it.
  wire::PortInfo write(const mgmt::SmpClient& smp, wire::PortInfo wanted) const;

 private:
  std::uint32_t modifier_;
  bool is_end_port_;
};

}  // namespace ibsh::access
