#include "commands/sim/sim_groups.h"

#include "commands/targets.h"
#include "sim/simulator.h"

namespace ibsh::commands {

std::vector<std::string> simulated_targets(Session& session, const std::string& word) {
  model::Fabric fabric = session.simulator().network().current();
  session.names().apply(fabric);
  const auto matches = model::resolve_group(fabric, word);
  if (matches.size() == 1) return {word};
  std::vector<std::string> targets;
  targets.reserve(matches.size());
  for (const auto& [id, port] : matches) targets.push_back(target_by_guid(fabric.nodes[id].guid, port));
  return targets;
}

}  // namespace ibsh::commands
