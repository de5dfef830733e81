#pragma once

// How a command that shows readings gets them: of its targets or the whole fabric, live or -from a snapshot.

#include "commands/command.h"
#include "commands/locate.h"
#include "model/reading.h"

namespace ibsh::commands {

struct Survey {
  /// Of named live targets it has only those nodes, and no cables.
  model::Fabric fabric;
  model::Topics topics;
  bool are_named = false;
  std::vector<model::NodeId> nodes;      ///< in the order in which to show them
  std::vector<model::PortRef> ports;     ///< likewise, for a reading of ports
  std::set<model::PortRef> named_ports;  ///< those that a target gave by number
  std::vector<Problem> problems;         ///< the sweep's gaps, and targets that were silent
};

struct SurveyOptions {
  Purpose purpose = Purpose::read;
  model::Reading::Devices among = model::Reading::Devices::all;  ///< when there is no target
};

/// A mistyped target stops the command; one among several that is silent only adds to `problems`.
Survey survey(Session& session, const Arguments& arguments, std::span<const std::string> targets,
              const model::Topics& topics, const SurveyOptions& options = {});

/// The survey's problems, and what could not be read of its subjects: one for each device and reason.
std::vector<Problem> problems_of(const Survey& surveyed);

/// For when nothing at all was learnt of `what`: fails with the first reason.
[[noreturn]] void fail_survey(const Survey& surveyed, std::string_view what);

/// Tells of the devices that have none of the readings: as problems if they were named, and else in a warning.
void report_unsupported(Session& session, const Survey& surveyed, std::string_view what, Result& result);

/// The rows with only these keys, for a table that fits a screen.
List narrowed(const List& rows, std::initializer_list<std::string_view> keys);

}  // namespace ibsh::commands
