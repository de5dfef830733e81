#pragma once

// What `fw burn` and `fw restore` share: targets that are beyond doubt, the plan, consent, and the outcomes.

#include "commands/command.h"
#include "firmware/job.h"

namespace ibsh::commands {

/// The targets, which follow the file among the words, by a new sweep. Fails if a name or a LID may mean two devices.
/// With -reset, their paths are the shortest directed routes.
std::vector<mgmt::Endpoint> firmware_targets(Session& session, const Arguments& arguments);

/// Examines the targets side by side. If any is refused, all are, and every reason is given.
void examine_all(Session& session, const std::vector<mgmt::Endpoint>& targets,
                 const std::function<engine::Task<>(std::size_t index)>& examine);

using Planner = std::function<engine::Task<std::unique_ptr<firmware::Job>>(mgmt::Endpoint)>;
firmware::Jobs plan_all(Session& session, const std::vector<mgmt::Endpoint>& targets, const Planner& planner);

/// Shows the plan or runs it, as -dry-run, -yes, -reset and -keep-going say.
Result carry_out(Session& session, const Arguments& arguments, firmware::Jobs jobs);

}  // namespace ibsh::commands
