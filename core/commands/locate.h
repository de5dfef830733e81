#pragma once

#include "access/device.h"
#include "commands/command.h"

namespace ibsh::commands {

struct Device : access::Device {};

constexpr Option force_option{"force", "", "go ahead although it cuts something off, or uses a LID twice"};

enum class Purpose { read, change };

/// Finds a target. For reading, a LID or a route costs one MAD, and a name or GUID is looked up in the last sweep; if
/// the node there is no longer the same one, there is a new sweep. For a change, a name or a LID must stand for one
/// port in a sweep of this very command, and the device's client confirms its GUID before each Set.
Device locate(Session& session, std::string_view text, Purpose purpose);

access::Context context_of(Session& session);

}  // namespace ibsh::commands
