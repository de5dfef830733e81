#include "commands/locate.h"

#include "base/text.h"
#include "commands/vendor_device.h"
#include "model/lid_owners.h"
#include "model/names.h"
#include "model/target.h"

namespace ibsh::commands {
namespace {

mgmt::SmpClient for_purpose(const mgmt::SmpClient& smp, Purpose purpose) {
  return purpose == Purpose::change ? smp.reading_until_stable() : smp;
}

Device ask_address(Session& session, const model::Target& target, const mgmt::SmpPath& path, Purpose purpose) {
  const auto* route = std::get_if<DirectedRoute>(&path);
  const bool is_local = route != nullptr && route->hops().empty();
  engine::Engine& engine = is_local ? session.engine() : session.linked_engine();
  const PortNumber local_port = engine.port().number;
  if (route != nullptr && !is_local && local_port != 0 && route->hops().front() != local_port) {
    fail(ErrorKind::target, "{} must leave through the local port, so start it with dr:0,{}", to_string(*route),
         local_port);
  }
  Device device{for_purpose({engine, path, mgmt::describe(path)}, purpose)};
  device.info = device.smp.get<wire::NodeInfo>();
  device.given_port = target.port;
  device.end_ports = {wire::entry_port(device.info)};
  if (target.port)
    model::require_port(device.smp.label(), wire::type_of(device.info), device.info.num_ports, *target.port);
  return device;
}

/// The part of the fabric that did not answer may hold a namesake, and a sick adapter is just what gets named.
void weigh_namesakes(Session& session, const model::Node& node, const model::Target::Name& name, Purpose purpose) {
  if (const auto guids = session.names().guids_named(node.name); guids.size() > 1) {
    fail(ErrorKind::ambiguous,
         "the node name map calls {} nodes {}, and part of the fabric did not answer: use a GUID. The one that "
         "answered is {}",
         guids.size(), quote(node.name), to_string(node.guid));
  }
  const auto is_given = [&](const std::string& own) { return name.text == own || name.text.starts_with(own + '/'); };
  const bool is_whole_name = is_given(node.name) || is_given(model::short_name(node));
  const std::string doubt =
      fmt::format("{} matches {} ({}), but part of the fabric did not answer, and may hold another match",
                  quote(name.text), quote(node.name), to_string(node.guid));
  if (!is_whole_name && purpose == Purpose::change)
    fail(ErrorKind::ambiguous, "{}: use the whole name or the GUID", doubt);
  if (!is_whole_name || purpose == Purpose::change) session.monitor().warn(doubt);
}

Device look_up(Session& session, const model::Fabric& fabric, const model::Target& target, Purpose purpose) {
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
  Device device{for_purpose({session.engine(), route, node.name}, purpose), {}, match.port, linked, node.name};
  device.info = device.smp.get<wire::NodeInfo>();
  const bool is_same =
      device.guid() == node.guid &&
      (!node.description || text_of(device.smp.get<wire::NodeDescription>().description) == node.description);
  if (!is_same) fail(ErrorKind::target, "{} is no longer at {}: the fabric is changing", node.name, to_string(route));
  const auto* name = std::get_if<model::Target::Name>(&target.key);
  if (name != nullptr && !fabric.gaps.empty()) weigh_namesakes(session, node, *name, purpose);
  return device;
}

Device find_device(Session& session, const model::Target& target, Purpose purpose) {
  const model::Fabric* last = session.last_fabric();
  if (last != nullptr) model::require_unmistakable(*last, target);
  if (const auto* route = std::get_if<DirectedRoute>(&target.key)) return ask_address(session, target, *route, purpose);
  if (const auto* lid = std::get_if<Lid>(&target.key)) {
    if (last != nullptr && model::is_shared(*last, *lid)) {
      // It may have been mended since; if not, resolving it fails with both owners.
      const model::Fabric& now = session.current_fabric();
      if (model::is_shared(now, *lid)) model::resolve(now, target);
    }
    if (session.engine().port().has_separate_smi && !session.is_sweep_recent()) session.sweep();
    return ask_address(session, target, *lid, purpose);
  }

  std::optional<Error> earlier;
  try {
    if (last != nullptr && (purpose == Purpose::read || session.is_sweep_recent()))
      return look_up(session, *last, target, purpose);
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::interrupted) throw;
    earlier = error;
  }
  const model::Fabric& fabric = session.sweep();
  // A namesake that has fallen silent settles nothing.
  if (earlier && earlier->kind() == ErrorKind::ambiguous && !fabric.gaps.empty()) throw Error(*earlier);
  try {
    return look_up(session, fabric, target, purpose);
  } catch (const Error& error) {
    // A node that has fallen silent is better called that than unknown.
    if (earlier && earlier->kind() == ErrorKind::timeout && error.kind() == ErrorKind::target) throw Error(*earlier);
    throw;
  }
}

/// Another port may have taken the name or the LID a moment ago, and only a new sweep shows that.
Device find_sole_owner(Session& session, const model::Target& target) {
  std::optional<Error> earlier_doubt;
  try {
    if (const model::Fabric* last = session.last_fabric()) model::resolve(*last, target);
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::ambiguous) earlier_doubt = error;
  }
  const model::Fabric& fabric = session.command_sweep();
  // A namesake that has fallen silent settles nothing.
  if (earlier_doubt && !fabric.gaps.empty()) throw Error(*earlier_doubt);
  model::require_unmistakable(fabric, target);
  const auto* lid = std::get_if<Lid>(&target.key);
  if (lid == nullptr) return look_up(session, fabric, target, Purpose::change);

  const model::LidOwners owners(fabric);
  if (owners.is_shared(*lid)) model::resolve(fabric, target);
  Device device = ask_address(session, target, *lid, Purpose::change);
  // The LID may lead to a second owner that the sweep could not reach.
  for (const model::PortRef owner : owners.of(*lid)) {
    if (fabric.nodes[owner.node].guid == device.guid()) continue;
    fail(ErrorKind::ambiguous, "{} has LID {}, but it leads to {}: use a GUID", fabric.label(owner), lid->value,
         to_string(device.guid()));
  }
  return device;
}

}  // namespace

Device locate(Session& session, std::string_view text, Purpose purpose) {
  const auto target = model::Target::parse(text);
  if (purpose == Purpose::read) return find_device(session, target, purpose);
  const bool may_be_shared =
      std::holds_alternative<Lid>(target.key) || std::holds_alternative<model::Target::Name>(target.key);
  Device device = may_be_shared ? find_sole_owner(session, target) : find_device(session, target, purpose);
  device.smp = device.smp.for_changing(device.guid());
  return device;
}

access::Context context_of(Session& session) {
  return {session.engine(), session.monitor(), session.names(),
          [&session]() -> const model::Fabric& { return session.sweep(); },
          [&session](const access::Device& device) { return endpoint_of(session, {device}); }};
}

}  // namespace ibsh::commands
