#pragma once

#include <map>

#include "readings/sensors.h"
#include "sim/physical.h"
#include "wire/product_register.h"

namespace ibsh::sim {

/// What a device's sensors read, as rows of the readings. A kind with no rows is one that the device lacks.
struct Environment {
  explicit Environment(bool is_switch = false);

  std::vector<readings::Temperature> temperatures;
  std::vector<readings::Fan> fans;
  std::vector<readings::Supply> supplies;                       ///< one without a serial number gets one from the GUID
  std::optional<wire::Msgi> label;                              ///< if it is not made from the GUID
  std::map<std::uint16_t, std::vector<std::uint8_t>> recorded;  ///< by id: registers that read as they were given
  PhysicalLayer physical;
};

/// Gives a twin's device the readings that were saved of its node.
void restore_environment(Environment& environment, const model::Fabric& saved, model::NodeId id);

}  // namespace ibsh::sim
