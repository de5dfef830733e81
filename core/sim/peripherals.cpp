#include "sim/vendor_agents.h"

namespace ibsh::sim {

std::uint16_t answer_peripheral(Device& /*device*/, const Arrival& /*arrival*/, wire::Mad& /*mad*/) {
  return wire::status::unsupported_attribute;
}

}  // namespace ibsh::sim
