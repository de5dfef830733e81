#pragma once

#include <list>
#include <map>

#include "engine/task.h"
#include "model/fabric.h"

namespace ibsh::collect {

/// Reads `firmware` and `temperature`, if they are among the topics, beside whatever else the engine runs next.
/// A device without vendor MADs is no fault. A few of each model are asked first, and the rest only once one has
/// answered; none is asked twice. So a fabric without them costs one timeout.
class Inventory {
 public:
  Inventory(engine::Engine& engine, model::Fabric& fabric, const model::Topics& topics);
  /// Waits for what is still under way.
  void finish();

 private:
  struct Device {
    model::PortRef at;
    Lid lid;
  };
  using Model = std::pair<std::optional<std::uint32_t>, std::optional<std::uint16_t>>;

  void start(Device device);
  void start_all(std::vector<Device>& waiting);
  engine::Task<> read(Device device);
  Model model_of(Device device) const;

  engine::Engine& engine_;
  model::Fabric& fabric_;
  bool reads_temperatures_;
  std::map<Model, std::vector<Device>> held_back_;
  std::vector<Device> managers_;  ///< held back until any device has answered
  std::list<engine::Task<>> tasks_;
};

}  // namespace ibsh::collect
