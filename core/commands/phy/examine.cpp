#include "commands/phy/examine.h"

#include "checks/physical.h"
#include "checks/thresholds.h"
#include "collect/collector.h"
#include "commands/history/past.h"
#include "commands/source.h"
#include "readings/bit_errors.h"
#include "readings/module.h"

namespace ibsh::commands {
namespace {

bool names_a_past_fabric(const Arguments& arguments) {
  return arguments.has(from_option.name) || arguments.has(at_option.name);
}

}  // namespace

readings::Detail detail_in(Session& session, const Arguments& arguments, readings::Depth depth) {
  if (!arguments.has(flags_option.name)) return {depth};
  if (names_a_past_fabric(arguments))
    fail(ErrorKind::usage, "-flags reads the modules, so it does not go with -from or -at");
  session.require_writable();
  return {depth, true};
}

void examine_ports(Session& session, model::Fabric& fabric, const std::set<model::PortRef>& ports,
                   const model::Topics& topics, readings::Detail detail) {
  collect::Scope scope{
      .only = std::map<model::NodeId, std::set<PortNumber>>(), .detail = detail, .keeps_the_rest = true};
  for (const model::PortRef at : ports) (*scope.only)[at.node].insert(at.port);
  // SMPs still reach the registers of a device that no LID does.
  scope.asks_each = std::ranges::any_of(ports, [&](model::PortRef at) {
    return ports.size() <= 2 && (!fabric.nodes[at.node].end_port(at.port).lid || !fabric.is_routable(at));
  });
  collect::collect(session.engine(), fabric, topics, session.now(), scope);
}

void examine_suspects(Session& session, const Arguments& arguments, model::Fabric& fabric,
                      const checks::Options& options) {
  if (names_a_past_fabric(arguments)) return;
  const std::set<model::PortRef> ports = checks::suspect_ports(fabric, options);
  model::Topics topics = checks::topics_of_suspects();
  // The flags that were read may be gone now.
  if (arguments.has(flags_option.name)) topics.erase(readings::Module::topic);
  if (!ports.empty()) examine_ports(session, fabric, ports, topics, {readings::Depth::full});
}

void refresh_bit_errors(Session& session, model::Fabric& fabric) {
  if (fabric.readings.contains(readings::BitErrors::topic))
    collect::collect(session.engine(), fabric, {readings::BitErrors::topic}, session.now());
}

void read_limits(const Arguments& arguments, checks::Options& options) {
  const auto path = arguments.option("thresholds");
  if (!path) return;
  const TextFile file = TextFile::read(*path);
  options.thresholds = checks::read_thresholds(file);
  options.ber_rules = checks::read_ber_rules(file);
}

Record ends_record(const model::Fabric& fabric, model::PortRef at) {
  const auto& peer = fabric.port(at).peer;
  return {{"guid", fabric.nodes[at.node].guid},
          {"name", fabric.nodes[at.node].name},
          {"port", at.port},
          {"peer_guid", peer ? Value(fabric.nodes[peer->node].guid) : Value()},
          {"peer_name", peer ? Value(fabric.nodes[peer->node].name) : Value()},
          {"peer_port", peer ? Value(peer->port) : Value()}};
}

}  // namespace ibsh::commands
