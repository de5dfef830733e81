#pragma once

// How other commands get at the history.

#include "commands/command.h"
#include "history/event.h"

namespace ibsh::commands {

constexpr Option at_option{"at", "TIME", "take the fabric as the history has it at this time, as in 03:12 or 2h"};

/// The fabric at the time of -at, with those of these readings that the history has.
model::Fabric fabric_at_option(Session& session, const Arguments& arguments, const model::Topics& topics);

/// What the history has to judge this fabric against: a live one, or the one of -at. A history that is damaged or of
/// another fabric is an error if --history named it, and else a warning.
std::optional<model::Fabric> baseline_in_history(Session& session, const Arguments& arguments,
                                                 const model::Fabric& fabric);

/// What began at these ports in this time, and the restarts of their nodes, oldest first. None without a history.
std::vector<history::Event> events_in_history(Session& session, const model::Fabric& fabric,
                                              std::span<const model::PortRef> ports, history::Window window);

/// A sentence on what a baseline from the history means for the findings.
std::string caveat_on_baseline(const model::Fabric& baseline, const model::Fabric& fabric);

/// The report's sections on the week up to the time of this fabric; empty without a history of it.
std::string history_html(Session& session, const model::Fabric& fabric);

}  // namespace ibsh::commands
