#include "commands/sim/sim_targets.h"

#include "sim/simulator.h"

namespace ibsh::commands {

model::Match find(Session& session, const std::string& text) {
  model::Fabric fabric = session.simulator().network().current();
  session.names().apply(fabric);
  return model::resolve(fabric, model::Target::parse(text));
}

model::PortRef find_port(Session& session, const std::string& text) {
  const model::Match match = find(session, text);
  if (match.port) return {match.node, *match.port};
  const model::Node& node = session.simulator().network().topology().nodes[match.node];
  const auto cabled = node.linked_ports();
  if (node.is_switch() || cabled.size() != 1)
    fail(ErrorKind::target, "say which of {0}'s ports, as in {0}/1", node.name);
  return {match.node, cabled.front()};
}

}  // namespace ibsh::commands
