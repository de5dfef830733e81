#pragma once

#include "commands/command.h"
#include "readings/detail.h"

namespace ibsh::commands {

constexpr Option from_option{"from", "FILE", "read a snapshot or a topology file instead of the fabric"};

/// What `snapshot` reads unless it is told otherwise: all but `qos`.
model::Topics usual_topics();

/// The fabric in a snapshot or a topology file, with the session's node names. It needs no port.
model::Fabric load_fabric(Session& session, const std::string& path);

/// Sweeps, and reads these topics too. What fails is in the fabric's `gaps` and `unread`.
model::Fabric read_fabric(Session& session, const model::Topics& topics = usual_topics(), readings::Detail detail = {});

/// Reads the counters of a live fabric again, with their details and age if it has those, without a sweep.
void refresh_counters(Session& session, model::Fabric& fabric);

/// The fabric in the command's -from file or at the time of its -at, or else the live one.
model::Fabric fabric_for(Session& session, const Arguments& arguments, const model::Topics& topics = usual_topics(),
                         readings::Detail detail = {});

/// The time between two readings of the counters, if -interval gives one, in seconds from `least` to `most`.
std::optional<std::chrono::milliseconds> interval_in(const Arguments& arguments, double least, double most);

}  // namespace ibsh::commands
