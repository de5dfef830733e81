#pragma once

#include <optional>
#include <string>
#include <vector>

#include "wire/smp_fields.h"

namespace ibsh::transport {

struct LocalPort {
  std::string device;
  PortNumber number = 0;
  Guid guid;
  std::optional<Lid> lid;
  std::optional<Lid> sm_lid;
  wire::PortState state = wire::PortState::down;
  wire::PhysState phys_state = wire::PhysState::polling;
  std::string link_layer = "InfiniBand";
  bool has_smi = true;
  std::vector<std::uint16_t> p_keys;
  std::uint8_t sm_sl = 0;
  bool has_separate_smi = false;  ///< known once it is open: SMPs and other MADs leave through different devices

  bool is_infiniband() const { return link_layer == "InfiniBand"; }
  bool has_link() const { return phys_state == wire::PhysState::link_up || state > wire::PortState::down; }
  bool is_same_as(const LocalPort& other) const { return device == other.device && number == other.number; }
  /// "mlx5_0/1"
  std::string label() const;
};

/// What `-C` and `-P` asked for.
struct PortChoice {
  std::optional<std::string> device;
  std::optional<PortNumber> number;
};

/// The first InfiniBand port that fits `choice`, preferring one with a link, then one that can send SMPs, then an
/// active one. Fails, saying what to do, if there is none.
LocalPort choose_port(const std::vector<LocalPort>& ports, const PortChoice& choice);

/// The port that sends SMPs for `port`: itself, or on newer adapters one of another device with the same GUID.
const LocalPort* smi_port_for(const std::vector<LocalPort>& ports, const LocalPort& port);
/// The port that sends the other MADs for `port`.
const LocalPort& gsi_port_for(const std::vector<LocalPort>& ports, const LocalPort& port);

/// Fails, saying what to do, unless MADs can leave through `port`.
void require_link(const LocalPort& port);

}  // namespace ibsh::transport
