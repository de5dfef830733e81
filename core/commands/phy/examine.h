#pragma once

// How commands read the physical layer of a swept fabric.

#include "checks/finding.h"
#include "commands/command.h"
#include "readings/detail.h"

namespace ibsh::commands {

constexpr Option flags_option{"flags", "", "read the alarms that modules have latched too, which may clear them"};

/// Fails if -flags is given under --read-only, or with -from.
readings::Detail detail_in(Session& session, const Arguments& arguments, readings::Depth depth);

/// Reads these topics of these ports, and leaves what the fabric has of others.
void examine_ports(Session& session, model::Fabric& fabric, const std::set<model::PortRef>& ports,
                   const model::Topics& topics, readings::Detail detail);

/// After a glance at a live fabric, reads all that there is of the ports that look wrong.
void examine_suspects(Session& session, const Arguments& arguments, model::Fabric& fabric,
                      const checks::Options& options);

/// Reads the bit errors of a live fabric again, if it has them.
void refresh_bit_errors(Session& session, model::Fabric& fabric);

/// Takes the limits of the command's -thresholds file.
void read_limits(const Arguments& arguments, checks::Options& options);

/// `guid`, `name`, `port`, `peer_guid`, `peer_name` and `peer_port`.
Record ends_record(const model::Fabric& fabric, model::PortRef at);

Command phy_command();
Command link_command();

}  // namespace ibsh::commands
