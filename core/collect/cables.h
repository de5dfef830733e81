#pragma once

#include "collect/modules.h"

namespace ibsh::collect {

/// What is plugged into one port.
struct Cable {
  PortNumber port = 0;
  std::optional<unsigned> cage;   ///< the module's index, from 0; none if the port has no lanes to a cage
  std::optional<Module> plugged;  ///< with only this port's lanes; none if the cage is empty
  std::optional<Error> failure;   ///< if there is one, what is absent is not known
};

/// One for each of `ports`; none at all if the device lacks the registers. Silence ends the reading.
engine::Task<std::vector<Cable>> read_cables(mgmt::RegisterClient registers, bool is_switch,
                                             std::vector<PortNumber> ports);

}  // namespace ibsh::collect
