#pragma once

#include "mgmt/identity.h"
#include "model/fabric.h"

namespace ibsh::collect {

/// Asks devices for GeneralInfo, which tells whether they have vendor MADs; one that has none is no fault.
/// A few of each model are asked first, and the rest only once one has answered. A silent one is asked again only if it
/// is alone of its model, another has answered, or the wire loses MADs. So a fabric without them costs few timeouts.
class VendorProbe {
 public:
  /// With neither, the device has no vendor MADs.
  struct Outcome {
    std::optional<mgmt::Identity> identity;
    std::optional<Error> failure;
  };
  using Callback = std::function<void(model::NodeId, const Outcome&)>;

  /// With `asks_each`, none is held back, and every refusal or silence is a failure.
  VendorProbe(engine::Engine& engine, const model::Fabric& fabric, bool asks_each, Callback on_outcome);

  void add(model::PortRef end_port, Lid lid);
  /// Leaves the first requests with the engine.
  void start();
  /// Once the engine has run: settles what the silent ones' silence means.
  void finish(std::string_view task);

 private:
  struct Device {
    model::PortRef at;
    Lid lid;
    bool is_sole_scout = false;  ///< no other of its model can show that its silence is a loss
    bool was_silent = false;
  };
  using Model = std::pair<std::optional<std::uint32_t>, std::optional<std::uint16_t>>;

  void ask(Device device);
  void ask_all(std::vector<Device>& waiting);
  void take_reply(Device device, const engine::Reply& reply);
  void take_failure(Device device, const engine::Reply& reply);
  void give_up(Device device, const engine::Reply& reply);
  Model model_of(Device device) const;

  engine::Engine& engine_;
  const model::Fabric& fabric_;
  const bool asks_each_;
  const Callback on_outcome_;
  bool is_wire_lossy_;
  std::set<Model> answering_;
  std::map<Model, std::vector<Device>> held_back_;
  std::vector<Device> awaiting_any_;  ///< held back until any device has answered
  std::vector<Device> given_up_;
};

}  // namespace ibsh::collect
