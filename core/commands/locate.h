#pragma once

#include "access/device.h"
#include "commands/command.h"

namespace ibsh::commands {

struct Device : access::Device {};

constexpr Option force_option{"force", "", "go ahead even if this host or the target is cut off"};

enum class Purpose { read, change };

/// Finds a target. A LID or a route costs one MAD. A name or GUID is looked up in the last sweep, which for a change
/// must be recent, and the node there must still be the same one; if not, there is a new sweep.
/// For a change, the device's client reads each block until two replies agree.
Device locate(Session& session, std::string_view text, Purpose purpose);

access::Context context_of(Session& session);

}  // namespace ibsh::commands
