#include "commands/locate.h"

#include "base/text.h"
#include "model/target.h"

namespace ibsh::commands {
namespace {

Device ask_address(Session& session, const model::Target& target, const mgmt::SmpPath& path) {
  const auto* route = std::get_if<DirectedRoute>(&path);
  const bool is_local = route != nullptr && route->hops().empty();
  engine::Engine& engine = is_local ? session.engine() : session.linked_engine();
  const PortNumber local_port = engine.port().number;
  if (route != nullptr && !is_local && local_port != 0 && route->hops().front() != local_port) {
    fail(ErrorKind::target, "{} must leave through the local port, so start it with dr:0,{}", to_string(*route),
         local_port);
  }
  Device device{{engine, path, mgmt::describe(path)}};
  device.info = device.smp.get<wire::NodeInfo>();
  device.given_port = target.port;
  device.end_ports = {wire::entry_port(device.info)};
  if (target.port)
    model::require_port(device.smp.label(), wire::type_of(device.info), device.info.num_ports, *target.port);
  return device;
}

Device look_up(Session& session, const model::Fabric& fabric, const model::Target& target) {
  const model::Match match = model::resolve(fabric, target);
  const model::Node& node = fabric.nodes[match.node];
  if (std::holds_alternative<Guid>(target.key) && fabric.is_disputed(node.guid)) {
    fail(ErrorKind::ambiguous,
         "more than one node may have the GUID {}: use a directed route (`ib discover` says where they are)",
         to_string(node.guid));
  }
  const auto linked = node.linked_ports();
  const PortNumber entry = match.port.value_or(linked.empty() ? 0 : linked.front());
  const DirectedRoute route = fabric.route_to({match.node, entry}).value_or(DirectedRoute());
  Device device{{session.engine(), route, node.name}, {}, match.port, linked, node.name};
  device.info = device.smp.get<wire::NodeInfo>();
  const bool is_same =
      device.guid() == node.guid &&
      (!node.description || text_of(device.smp.get<wire::NodeDescription>().description) == node.description);
  if (!is_same) fail(ErrorKind::target, "{} is no longer at {}: the fabric is changing", node.name, to_string(route));
  return device;
}

}  // namespace

PortNumber Device::port() const {
  if (given_port) return *given_port;
  if (is_switch()) return 0;
  if (end_ports.size() > 1) {
    fail(ErrorKind::ambiguous, "{0} has {1} ports on this fabric: say which, as in {0}/{2}", smp.label(),
         end_ports.size(), end_ports.front());
  }
  return wire::entry_port(info);
}

PortNumber Device::entered_port() const {
  const PortNumber number = port();
  if (!is_switch() && number != wire::entry_port(info)) {
    fail(ErrorKind::target,
         "{} is reached through its port {}, and an adapter gives this only for that port; port {} needs a link to "
         "this fabric, and its own LID or route",
         smp.label(), wire::entry_port(info), number);
  }
  return number;
}

std::string Device::name(const model::NodeNames& names) const {
  return known_name ? *known_name : names.name(guid(), text_of(smp.get<wire::NodeDescription>().description));
}

Device locate(Session& session, std::string_view text) {
  const auto target = model::Target::parse(text);
  const model::Fabric* last = session.last_fabric();
  if (last != nullptr) model::require_unmistakable(*last, target);
  if (const auto* lid = std::get_if<Lid>(&target.key)) return ask_address(session, target, *lid);
  if (const auto* route = std::get_if<DirectedRoute>(&target.key)) return ask_address(session, target, *route);

  std::optional<Error> silence;
  try {
    if (last != nullptr) return look_up(session, *last, target);
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::interrupted) throw;
    if (error.kind() == ErrorKind::timeout) silence = error;
  }
  try {
    return look_up(session, session.sweep(), target);
  } catch (const Error& error) {
    // A node that has fallen silent is better called that than unknown.
    if (silence && error.kind() == ErrorKind::target) throw Error(*silence);
    throw;
  }
}

}  // namespace ibsh::commands
