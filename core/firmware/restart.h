#pragma once

#include "firmware/job.h"

namespace ibsh::firmware {

/// Fails with the reason if the device cannot be restarted from here. It changes nothing.
engine::Task<> require_restartable(engine::Engine& engine, const mgmt::Endpoint& endpoint);

/// Restarts the devices that are `updated`, one at a time, and confirms that each runs `version`. Their paths must be
/// directed routes: the farthest goes first, so that none cuts the way to another. The first failure stops the rest.
void restart_updated(Crew& crew, Jobs& jobs, const FirmwareVersion& version);

}  // namespace ibsh::firmware
