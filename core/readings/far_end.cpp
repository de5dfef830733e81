#include "readings/far_end.h"

#include "mgmt/sa.h"
#include "readings/declare.h"

namespace ibsh::readings {
namespace {

using wire::LinkRecord;
using wire::NodeRecord;

/// None if the SA has no such record. Fails if it is silent.
template <class Layout>
engine::Task<std::optional<Layout>> ask_sa(engine::Engine& engine, transport::LocalPort local, mgmt::SaQuery query) {
  const engine::Request request = sa_request(local, query);
  const engine::Reply reply = co_await engine::ask(engine, request);
  if (reply.is_in_doubt()) throw Error(reply.error_kind(), reply.describe(query.type->name));
  if (!reply.ok()) co_return std::nullopt;
  co_return wire::load<Layout>(reply.bytes, sizeof(wire::SaHeader));
}

/// The local port as the sweep saw it, unless no SA can be expected to answer it.
std::optional<transport::LocalPort> way_to_sa(const Access& access) {
  const model::Fabric& fabric = access.fabric;
  transport::LocalPort local = access.engine.port();
  // Of named targets there is no sweep.
  if (!fabric.topics.contains(model::Topic::ports)) return local.sm_lid ? std::optional(local) : std::nullopt;
  const auto& info = fabric.port(fabric.origin).info;
  local.sm_lid = info ? assigned_lid(info->master_sm_base_lid) : std::nullopt;
  return local.sm_lid && fabric.is_routable(fabric.origin) ? std::optional(local) : std::nullopt;
}

engine::Task<> look_up_far_end(Device& device, transport::LocalPort local, PortNumber number) {
  const std::optional<Lid> lid = device.node().end_port(number).lid;
  if (!lid) co_return;
  mgmt::SaQuery link_query(wire::record_type<LinkRecord>(), wire::Method::get);
  link_query.with(&LinkRecord::from_lid, lid->value).with(&LinkRecord::from_port_num, number);
  const auto link = co_await ask_sa<LinkRecord>(device.access.engine, local, link_query);
  if (!link || link->from_port_num != number || !assigned_lid(link->to_lid)) co_return;
  mgmt::SaQuery node_query(wire::record_type<NodeRecord>(), wire::Method::get);
  node_query.with(&NodeRecord::lid, link->to_lid);
  const auto node = co_await ask_sa<NodeRecord>(device.access.engine, local, node_query);
  if (!node) co_return;
  device.add(FarEnd{Guid{node->node_info.node_guid}, text_of_field(wire::bytes_of(node->node_desc)), link->to_port_num,
                    link->to_lid, type_of(node->node_info) == wire::NodeType::switch_node},
             number);
}

engine::Task<> read_far_ends(Device& device) {
  const auto local = way_to_sa(device.access);
  if (!local) co_return;
  try {
    for (const PortNumber number : device.ports) co_await look_up_far_end(device, *local, number);
  } catch (const Error& error) {
    // The sweep has a gap for each of these ports already.
    if (error.kind() == ErrorKind::interrupted || !device.access.fabric.topics.contains(model::Topic::ports)) throw;
  }
}

Declaration declare_far_end() {
  return {.reading = of<FarEnd>(
              {.help = "What the SA has on record behind a port whose far end does not answer",
               .subject = Subject::linked_port,
               .pace = Pace::after_change,
               .fields = {field("peer_guid", &FarEnd::guid, Role::detail, "Its node GUID"),
                          field("peer_description", &FarEnd::description, Role::detail, "Its description"),
                          field("peer_port", &FarEnd::port, Role::detail, "The port at its end of the cable"),
                          field("peer_lid", &FarEnd::lid, Role::detail, "Its LID"),
                          field("peer_is_switch", &FarEnd::is_switch, Role::detail, "Whether it is a switch")}}),
          .via = Declaration::Via::standard,
          .read = read_far_ends,
          .is_called_for = [](const model::Fabric& fabric, model::PortRef at) { return !fabric.port(at).peer; }};
}

const Entry far_end_entry(declare_far_end);

}  // namespace
}  // namespace ibsh::readings
