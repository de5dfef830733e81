#pragma once

// The parts of `bus_commands`.

#include "commands/command.h"
#include "mgmt/endpoint.h"
#include "mgmt/registers.h"

namespace ibsh::commands {

std::vector<Command> pin_commands();
std::vector<Command> register_commands();

struct Device;

/// Like `endpoint_of`, but a device without a LID of its own gets LID 0: SMPs still reach its shorter registers.
mgmt::Endpoint register_endpoint(Session& session, const Device& device);
/// By every transport that the device offers; by SMPs alone if it does not say.
engine::Task<mgmt::RegisterClient> registers_at(engine::Engine& engine, const mgmt::Endpoint& endpoint);

}  // namespace ibsh::commands
