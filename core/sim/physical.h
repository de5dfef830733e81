#pragma once

// What the simulated ports receive, over the simulator's clock. A port that nothing has happened to takes no memory:
// it has run healthily since its device started, or in a twin it goes on as its snapshot has it.

#include <map>

#include "readings/bit_errors.h"
#include "readings/link_down.h"
#include "readings/link_state.h"
#include "transport/transport.h"

namespace ibsh::sim {

struct Device;

/// Bad bits for each bit of the port.
struct ErrorRates {
  std::array<double, 8> lanes{};  ///< their sum is the raw rate
  double effective = 0;
  double symbol = 0;
};

struct ModuleSetting {
  enum class What : std::uint8_t { rx_dbm, tx_dbm, bias, temperature, voltage, tx_fault };
  What what;
  double value = 0;
  std::optional<std::size_t> lane;  ///< none for all
};

struct PortPhysics {
  transport::Time settled_at{};               ///< the rows are as of this time
  std::optional<readings::BitErrors> errors;  ///< none where a twin's snapshot has none, as `downs`
  std::optional<readings::LinkDown> downs;
  ErrorRates rates;
  bool is_planted = false;
  unsigned cable_swaps = 0;
  std::vector<ModuleSetting> module_settings;  ///< a later one overrides
};

struct PhysicalLayer {
  const model::Fabric* topology = nullptr;
  model::NodeId node = 0;
  std::map<PortNumber, PortPhysics> ports;

  bool is_twin() const { return topology->taken_at.has_value(); }
  template <class Row>
  const Row* saved(PortNumber port) const {
    return model::row_at<Row>(*topology, {node, port});
  }
};

/// Why a link is taken down.
enum class Drop : std::uint8_t { command, disabled, signal, unplugged, restart };

struct PlantedErrors {
  double raw = 0;
  std::optional<double> effective;
  std::optional<std::size_t> lane;
};

std::size_t lane_count(const Device& device, PortNumber port);
readings::Fec fec_at(const Device& device, PortNumber port);
PortPhysics physics_at(const Device& device, PortNumber port, transport::Time now);
/// None without a code of Reed and Solomon.
std::optional<readings::FecHistogram> histogram_at(const Device& device, PortNumber port, transport::Time now);

/// The port's own record, brought up to `now`, for changing.
PortPhysics& settle(Device& device, PortNumber port, transport::Time now);
void plant_errors(Device& device, PortNumber port, const PlantedErrors& errors, transport::Time now);
void clear_errors(Device& device, PortNumber port, transport::Time now);
/// Before the link's state changes, at each of its ends.
void note_retraining(Device& device, PortNumber port, Drop why, bool is_the_cause, transport::Time now);
void note_restart(Device& device, PortNumber port, transport::Time now);
void note_new_cable(Device& device, PortNumber port, transport::Time now);

}  // namespace ibsh::sim
