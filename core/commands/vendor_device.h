#pragma once

// Vendor MADs go by LID and carry no GUID, so a device is of use to them only if its LID is certainly its own.

#include "commands/locate.h"
#include "mgmt/endpoint.h"

namespace ibsh::commands {

/// Fails unless the device has a LID, and that LID leads to it.
mgmt::Endpoint endpoint_of(Session& session, const Device& device);

/// Each named device once. A mistyped target stops the command. For reading, one among several that is silent or
/// lacks a LID of its own only adds to `problems`.
std::vector<mgmt::Endpoint> named_endpoints(Session& session, std::span<const std::string> words, Purpose purpose,
                                            std::vector<Problem>& problems);

}  // namespace ibsh::commands
