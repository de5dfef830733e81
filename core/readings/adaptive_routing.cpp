#include "readings/adaptive_routing.h"

#include "mgmt/smp.h"
#include "readings/catalog.h"
#include "readings/declare.h"
#include "wire/adaptive_routing.h"

namespace ibsh::readings {
namespace {

engine::Task<> read_adaptive_routing(Device& device) {
  using wire::ArInfo;
  constexpr std::uint32_t mellanox = 0x0002c9;
  // Another vendor may mean something else by this attribute.
  if (device.node().vendor_id.value_or(mellanox) != mellanox) co_return;
  const auto& route = device.node().route;
  const mgmt::SmpPath path = route ? mgmt::SmpPath(*route) : mgmt::SmpPath(device.access.lid_of({device.access.id, 0}));
  const engine::Request request = mgmt::smp_request(path, wire::Method::get, ArInfo::id);
  const engine::Reply reply = co_await ask(device.access.engine, request);
  if (reply.outcome == engine::Outcome::bad_status && reply.status != wire::status::busy) co_return;
  if (reply.outcome == engine::Outcome::no_reply) {
    // Some agents drop what they do not know.
    const engine::Request probe = mgmt::smp_request(path, wire::Method::get, wire::NodeInfo::id);
    const engine::Reply answer = co_await ask(device.access.engine, probe);
    if (answer.ok()) co_return;
  }
  if (!reply.ok()) throw Error(reply.error_kind(), reply.describe(ArInfo::name));
  const auto info = reply.attribute<ArInfo>();
  if (std::ranges::all_of(wire::bytes_of(info), [](std::uint8_t byte) { return byte == all_ones(8); }))
    fail(ErrorKind::status, "its {} makes no sense", ArInfo::name);
  AdaptiveRouting row{static_cast<AdaptiveRouting::State>(wire::ar_info::enabled.get(info))};
  if (wire::ar_info::by_sl.get(info) != 0) row.service_levels = info.service_levels.value();
  device.add(row);
}

Declaration declare_adaptive_routing() {
  using Row = AdaptiveRouting;
  return {of<Row>({.help = "Whether a switch chooses among paths by their load",
                   .devices = Devices::switches,
                   .fields = {field("state", &Row::state, Role::state, "on or off"),
                              field("service_levels", &Row::service_levels, Role::detail,
                                    "A bit for each SL that uses it; unknown if it is not set by SL")}}),
          Declaration::Via::standard, read_adaptive_routing};
}

const Entry adaptive_routing_entry(declare_adaptive_routing);

}  // namespace

std::string to_string(AdaptiveRouting::State state) {
  if (state == AdaptiveRouting::State::on) return "on";
  return state == AdaptiveRouting::State::off ? "off" : wire::unknown_code(static_cast<unsigned>(state));
}

std::optional<bool> routes_adaptively(const model::Fabric& fabric) {
  if (samples_of(fabric, AdaptiveRouting::topic) == nullptr) return std::nullopt;
  for (model::NodeId id = 0; id < fabric.nodes.size(); ++id) {
    const auto* row = fabric.nodes[id].is_switch() ? model::row_at<AdaptiveRouting>(fabric, {id}) : nullptr;
    if (row != nullptr && row->state == AdaptiveRouting::State::on && row->service_levels != 0) return true;
  }
  if (std::ranges::count(fabric.unread, AdaptiveRouting::topic, &model::Unread::topic) > 0) return std::nullopt;
  return false;
}

void assume_adaptive_routing(model::Fabric& fabric) {
  const auto samples = new_samples<AdaptiveRouting>();
  for (model::NodeId id = 0; id < fabric.nodes.size(); ++id) {
    if (fabric.nodes[id].is_switch()) samples->add(fabric.key({id}), {AdaptiveRouting::State::on});
  }
  samples->seal();
  fabric.readings[AdaptiveRouting::topic] = samples;
}

}  // namespace ibsh::readings
