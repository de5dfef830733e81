#pragma once

#include "sim/agents.h"
#include "wire/congestion_fields.h"

namespace ibsh::sim {

/// The congestion control agents of all devices. They keep their settings; no traffic flows, so their logs are empty.
class CongestionAgents {
 public:
  /// Turns a request into its reply. False if its CC_Key is wrong: such a request gets no reply at all.
  bool answer(const Device& device, const Arrival& arrival, wire::Mad& mad);

 private:
  struct State {
    wire::CongestionKeyInfo key{};
    wire::SwitchCongestionSetting of_switch{};
    std::map<std::uint32_t, wire::PortCongestionBlock> port_blocks;
    wire::CaCongestionSetting of_adapter{};
    std::map<std::uint32_t, wire::ControlTableBlock> table_blocks;
    wire::Be16 table_limit{};
  };

  static std::uint16_t answer_switch(State& state, const Device& device, const Arrival& arrival, wire::Mad& mad);
  static std::uint16_t answer_adapter(State& state, const Arrival& arrival, wire::Mad& mad);

  std::map<model::PortRef, State> states_;  ///< by end port
};

}  // namespace ibsh::sim
