#pragma once

// The management agents of a simulated device. Each turns a request's data into its reply's, and returns the status.

#include "sim/subnet_manager.h"

namespace ibsh::sim {

/// A request, and the port at which it entered its device.
struct Arrival {
  model::PortRef at;
  bool is_set = false;
  std::uint16_t attribute_id = 0;
  std::uint32_t modifier = 0;
  transport::Time now{};
};

/// False, and counted as a violation, if the port's protection bars an SMP with this M_Key.
bool admits_smp(Device& device, const Arrival& arrival, std::uint64_t m_key);
/// None if the M_Key is wrong: such a request gets no reply at all.
std::optional<std::uint16_t> answer_smp(Network& network, SubnetManager& manager, const Arrival& arrival,
                                        std::uint64_t m_key, wire::SmpData& data);
std::uint16_t answer_port_info(Network& network, const Arrival& arrival, wire::SmpData& data);
/// The attributes that are only stored and read back.
std::uint16_t answer_table(Device& device, const Arrival& arrival, wire::SmpData& data);

std::uint16_t answer_pma(Device& device, const Arrival& arrival, wire::PmaData& data);

/// The port that a modifier names: on an adapter, 0 stands for the one that the request came through.
inline std::optional<PortNumber> addressed_port(const Device& device, const Arrival& arrival, unsigned number) {
  if (number == 0 && !device.is_switch()) return arrival.at.port;
  return device.has_port(number) ? std::optional(static_cast<PortNumber>(number)) : std::nullopt;
}

}  // namespace ibsh::sim
