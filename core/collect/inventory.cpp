#include "collect/inventory.h"

#include "collect/sensors.h"
#include "mgmt/identity.h"
#include "mgmt/smp.h"
#include "model/lid_owners.h"
#include "model/traits.h"

namespace ibsh::collect {

using model::Topic;

Inventory::Inventory(engine::Engine& engine, model::Fabric& fabric, const model::Topics& topics)
    : engine_(engine),
      fabric_(fabric),
      reads_temperatures_(topics.contains(Topic::temperature)),
      is_wire_lossy_(!fabric.doubtful_routes.empty() && fabric.gaps.empty()) {
  if (!reads_temperatures_ && !topics.contains(Topic::firmware)) return;
  fabric.topics.insert(Topic::firmware);
  if (reads_temperatures_) fabric.topics.insert(Topic::temperature);

  const model::LidOwners owners(fabric);
  std::map<Model, std::vector<Device>> models;
  for (const model::NodeId id : fabric.nodes_in_order()) {
    const model::Node& node = fabric.nodes[id];
    for (const PortNumber number : node.linked_ports()) {
      const auto& lid = node.end_port(number).lid;
      if (!lid || owners.of(*lid).size() > 1 || !fabric.is_routable({id, number}) || is_aggregation_node(node))
        continue;
      const Device device{{id, node.is_switch() ? PortNumber{0} : number}, *lid};
      // On ibsim, a vendor MAD to the SM's port is handed to the SM, and crashes it.
      (fabric.claims_sm(device.at) ? awaiting_any_ : models[model_of(device)]).push_back(device);
      break;
    }
  }
  // Together they fill no more than half of the engine's usual window.
  constexpr std::size_t all_first = 64;
  for (const auto& [model, devices] : models) {
    const std::size_t first = std::max<std::size_t>(all_first / models.size(), 1);
    const std::size_t stride = (devices.size() + first - 1) / first;
    for (std::size_t i = 0; i < devices.size(); ++i) {
      if (i % stride == 0) {
        start({.at = devices[i].at, .lid = devices[i].lid, .is_sole_scout = stride >= devices.size()});
      } else {
        held_back_[model].push_back(devices[i]);
      }
    }
  }
}

void Inventory::finish() {
  constexpr std::string_view doing = "reading firmware and temperatures";
  engine_.run(doing);
  for (engine::Task<>& task : tasks_) task.result();
  // Lasting silence is how a device says that it has no vendor MADs, but only if it is alive and the wire is sound.
  for (const Device& device : given_up_) {
    const bool should_answer = answering_.contains(model_of(device));
    if (!should_answer && !device.is_sole_scout) continue;
    const bool is_doubtful = is_wire_lossy_ && should_answer;
    engine_.submit(mgmt::smp_request(device.lid, wire::Method::get, wire::NodeInfo::id),
                   [=, this](const engine::Reply& reply) {
                     if (is_doubtful || !reply.ok()) note_unread(device.at, "no reply to GeneralInfo");
                   });
  }
  engine_.run(doing);
}

void Inventory::note_unread(model::PortRef at, const std::string& why) {
  fabric_.unread.push_back({at, Topic::firmware, why});
  if (reads_temperatures_) fabric_.unread.push_back({at, Topic::temperature, why});
}

void Inventory::take_failure(Device device, const engine::Reply& reply) {
  const bool is_silent = reply.outcome == engine::Outcome::no_reply;
  if (!reply.is_in_doubt()) {
    if ((reply.status & wire::status::busy) != 0) note_unread(device.at, reply.describe("GeneralInfo"));
  } else if (!std::exchange(device.was_silent, true)) {
    if (is_silent && answering_.empty() && !is_wire_lossy_ && !device.is_sole_scout)
      return awaiting_any_.push_back(device);
    start(device);
  } else if (is_silent) {
    given_up_.push_back(device);
  } else {
    note_unread(device.at, reply.describe("GeneralInfo"));
  }
}

Inventory::Model Inventory::model_of(Device device) const {
  const model::Node& node = fabric_.nodes[device.at.node];
  return {node.vendor_id, node.device_id};
}

void Inventory::start(Device device) { tasks_.emplace_back(read(device)).start(); }

void Inventory::start_all(std::vector<Device>& waiting) {
  for (const Device device : std::exchange(waiting, {})) start(device);
}

engine::Task<> Inventory::read(Device device) {
  engine::Request request = mgmt::read_general_info(device.lid);
  request.repeatable = device.was_silent;
  const engine::Reply reply = co_await ask(engine_, request);
  if (!reply.ok()) co_return take_failure(device, reply);
  is_wire_lossy_ |= device.was_silent;
  answering_.insert(model_of(device));
  start_all(held_back_[model_of(device)]);
  start_all(awaiting_any_);

  const mgmt::Identity identity = mgmt::identity_in(reply.attribute<wire::GeneralInfo>());
  model::Node& node = fabric_.nodes[device.at.node];
  node.firmware = model::Firmware{identity.psid, identity.version};
  // An older device may meet a register access with silence.
  if (!reads_temperatures_ || (identity.capabilities & wire::GeneralInfo::has_register_access) == 0) co_return;
  const mgmt::RegisterClient registers =
      registers_of(engine_, fabric_.route_to(device.at).value_or(DirectedRoute()), device.lid, identity);
  const Sensors sensors = co_await read_sensors(registers);
  for (const Temperature& each : sensors.temperatures)
    node.temperatures.push_back(
        {each.name.empty() ? fmt::format("sensor {}", each.index) : each.name, each.celsius, each.limit});
  for (const Error& gap : sensors.gaps) {
    if (std::string_view(gap.what()).starts_with("temperature"))
      fabric_.unread.push_back({device.at, Topic::temperature, gap.what()});
  }
}

}  // namespace ibsh::collect
