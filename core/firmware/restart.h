#pragma once

#include "firmware/job.h"

namespace ibsh::firmware {

/// Fails with the reason if the device cannot be restarted from here. It changes nothing.
engine::Task<> require_restartable(engine::Engine& engine, const mgmt::Endpoint& endpoint);

/// The jobs that will restart if they succeed, in order. Their paths must be directed routes: the farthest goes first,
/// so that none cuts the way to another.
std::vector<Job*> restart_order(const Jobs& jobs);

/// Restarts the devices that are `updated`, one at a time. Each must run its new version, and have every link back as
/// it was, before the next goes. The first failure stops the rest.
void restart_updated(Crew& crew, Jobs& jobs);

}  // namespace ibsh::firmware
