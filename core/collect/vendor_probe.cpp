#include "collect/vendor_probe.h"

#include "mgmt/smp.h"

namespace ibsh::collect {

VendorProbe::VendorProbe(engine::Engine& engine, const model::Fabric& fabric, bool asks_each, Callback on_outcome)
    : engine_(engine),
      fabric_(fabric),
      asks_each_(asks_each),
      on_outcome_(std::move(on_outcome)),
      is_wire_lossy_(!fabric.doubtful_routes.empty() && fabric.gaps.empty()) {}

void VendorProbe::add(model::PortRef end_port, Lid lid) {
  const Device device{end_port, lid};
  if (asks_each_) return ask(device);
  // On ibsim, a vendor MAD to the SM's port is handed to the SM, and crashes it.
  (fabric_.claims_sm(end_port) ? awaiting_any_ : held_back_[model_of(device)]).push_back(device);
}

void VendorProbe::start() {
  // Together they fill no more than half of the engine's usual window.
  constexpr std::size_t all_first = 64;
  for (auto& entry : held_back_) {
    const std::vector<Device> devices = std::exchange(entry.second, {});
    const std::size_t first = std::max<std::size_t>(all_first / held_back_.size(), 1);
    const std::size_t stride = (devices.size() + first - 1) / first;
    for (std::size_t i = 0; i < devices.size(); ++i) {
      if (i % stride == 0) {
        ask({.at = devices[i].at, .lid = devices[i].lid, .is_sole_scout = stride >= devices.size()});
      } else {
        entry.second.push_back(devices[i]);
      }
    }
  }
}

void VendorProbe::finish(std::string_view task) {
  // Lasting silence is how a device says that it has no vendor MADs, but only if it is alive and the wire is sound.
  for (const Device& device : given_up_) {
    const bool should_answer = answering_.contains(model_of(device));
    if (!should_answer && !device.is_sole_scout) continue;
    const bool is_doubtful = is_wire_lossy_ && should_answer;
    engine_.submit(mgmt::smp_request(device.lid, wire::Method::get, wire::NodeInfo::id),
                   [=, this](const engine::Reply& reply) {
                     if (is_doubtful || !reply.ok()) give_up(device, {.outcome = engine::Outcome::no_reply});
                   });
  }
  engine_.run(task);
}

void VendorProbe::ask(Device device) {
  engine::Request request = mgmt::read_general_info(device.lid);
  request.repeatable = device.was_silent || asks_each_;
  engine_.submit(request, [this, device](const engine::Reply& reply) { take_reply(device, reply); });
}

void VendorProbe::ask_all(std::vector<Device>& waiting) {
  for (const Device device : std::exchange(waiting, {})) ask(device);
}

void VendorProbe::take_reply(Device device, const engine::Reply& reply) {
  if (!reply.ok()) return asks_each_ ? give_up(device, reply) : take_failure(device, reply);
  is_wire_lossy_ |= device.was_silent;
  answering_.insert(model_of(device));
  ask_all(held_back_[model_of(device)]);
  ask_all(awaiting_any_);
  on_outcome_(device.at.node, {.identity = mgmt::identity_in(reply.attribute<wire::GeneralInfo>())});
}

void VendorProbe::take_failure(Device device, const engine::Reply& reply) {
  const bool is_silent = reply.outcome == engine::Outcome::no_reply;
  if (!reply.is_in_doubt()) {
    if ((reply.status & wire::status::busy) != 0) give_up(device, reply);
  } else if (!std::exchange(device.was_silent, true)) {
    if (is_silent && answering_.empty() && !is_wire_lossy_ && !device.is_sole_scout)
      return awaiting_any_.push_back(device);
    ask(device);
  } else if (is_silent) {
    given_up_.push_back(device);
  } else {
    give_up(device, reply);
  }
}

void VendorProbe::give_up(Device device, const engine::Reply& reply) {
  on_outcome_(device.at.node, {.failure = Error(reply.error_kind(), reply.describe("GeneralInfo"))});
}

VendorProbe::Model VendorProbe::model_of(Device device) const {
  const model::Node& node = fabric_.nodes[device.at.node];
  return {node.vendor_id, node.device_id};
}

}  // namespace ibsh::collect
