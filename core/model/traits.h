#pragma once

#include "model/fabric.h"

namespace ibsh::model {

/// SHARP's engine in a switch, which shows as an adapter on a port that has no socket.
inline bool is_aggregation_node(const Node& node) {
  constexpr std::uint16_t device_id = 0xcf09;
  return !node.is_switch() &&
         (node.device_id == device_id || node.description.value_or("").ends_with("Aggregation Node"));
}

/// "4xHDR", or as much of it as is known.
inline std::string rate_text(const wire::Rate& rate) {
  return (rate.width ? to_string(*rate.width) : "") + (rate.speed ? to_string(*rate.speed) : "");
}

}  // namespace ibsh::model
