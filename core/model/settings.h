#pragma once

// What the SMs are doing, and the QoS that they have set.

#include <optional>
#include <vector>

#include "wire/smp_fields.h"

namespace ibsh::model {

/// The SM on an end port, from its SMInfo.
struct Manager {
  wire::SmState state = wire::SmState::not_active;
  std::uint8_t priority = 0;
};

/// An output port's SL2VL table for these input ports; an adapter's is for port 0.
struct SlMap {
  std::vector<PortNumber> in_ports;
  wire::Bytes<8> vls{};  ///< packed as on the wire
};

using Arbitration = std::optional<std::vector<wire::VlArbEntry>>;

struct Qos {
  std::vector<SlMap> sl2vl;
  Arbitration low;
  Arbitration high;
};

}  // namespace ibsh::model
