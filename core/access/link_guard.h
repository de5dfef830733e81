#pragma once

#include "access/device.h"

namespace ibsh::access {

enum class Outage { brief, lasting };

/// How to reach a port in order to take its link down.
struct Approach {
  struct Witness {
    mgmt::SmpClient smp;
    PortNumber port;
  };

  mgmt::SmpClient smp;
  /// The only way to the port is over the link itself, so no reply may come, and no second request get through.
  bool loses_contact = false;
  /// In that case, the link's near end.
  std::optional<Witness> witness;
};

/// Finds a way round the link. Unless forced, it refuses the link that this host is attached through; a lasting outage
/// that cuts off a switch or the only SM, or could not be undone from here; and a brief one that no SM would end.
Approach approach_link(const Context& context, const Device& device, PortNumber port, Outage outage, bool is_forced);

/// Fails if another port has one of the LIDs that `wanted` gives to this end port.
void require_free_lids(const Context& context, const Device& device, PortNumber port, const wire::PortInfo& wanted);

/// Fails unless a standby SM answers, which could take over from the master on this device.
void require_standby_sm(const Context& context, const Device& master);

}  // namespace ibsh::access
