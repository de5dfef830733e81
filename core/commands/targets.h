#pragma once

#include "commands/locate.h"
#include "model/target.h"

// Targets that mean several nodes or ports: hosts, hostlists and cages.
namespace ibsh::commands {

/// The same targets, in words that each mean one node or port, for `locate`. For a read, the hosts of a hostlist that
/// are not on the fabric go to `problems`; a change fails on them, and on a host that may have adapters unseen.
std::vector<std::string> expand_targets(Session& session, std::span<const std::string> words, Purpose purpose,
                                        std::vector<Problem>& problems);

/// A target for just this node or port.
std::string target_by_guid(Guid guid, std::optional<PortNumber> port);

/// Runs a command that takes one target, at word `index`, for each that the word means. Several give a row each. A
/// change stops at the first failure, and then says what it has done.
Result run_on_each(Session& session, const Arguments& arguments, std::size_t index, Purpose purpose,
                   Result (*run)(Session&, const Arguments&));

}  // namespace ibsh::commands
