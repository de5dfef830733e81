#pragma once

#include <list>
#include <map>

#include "engine/task.h"
#include "model/fabric.h"

namespace ibsh::collect {

/// Reads `firmware` and `temperature`, if they are among the topics, beside whatever else the engine runs next.
/// A device without vendor MADs is no fault. A few of each model are asked first, and the rest only once one has
/// answered. A silent one is asked again only if it is alone of its model, another has answered, or the wire loses
/// MADs. So a fabric without vendor MADs costs few timeouts.
class Inventory {
 public:
  Inventory(engine::Engine& engine, model::Fabric& fabric, const model::Topics& topics);
  /// Waits for what is still under way.
  void finish();

 private:
  struct Device {
    model::PortRef at;
    Lid lid;
    bool is_sole_scout = false;  ///< no other of its model can show that its silence is a loss
    bool was_silent = false;
  };
  using Model = std::pair<std::optional<std::uint32_t>, std::optional<std::uint16_t>>;

  void start(Device device);
  void start_all(std::vector<Device>& waiting);
  engine::Task<> read(Device device);
  void take_failure(Device device, const engine::Reply& reply);
  void note_unread(model::PortRef at, const std::string& why);
  Model model_of(Device device) const;

  engine::Engine& engine_;
  model::Fabric& fabric_;
  bool reads_temperatures_;
  bool is_wire_lossy_;
  std::set<Model> answering_;
  std::map<Model, std::vector<Device>> held_back_;
  std::vector<Device> awaiting_any_;  ///< held back until any device has answered
  std::vector<Device> given_up_;
  std::list<engine::Task<>> tasks_;
};

}  // namespace ibsh::collect
