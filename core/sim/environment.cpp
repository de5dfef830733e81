#include "sim/vendor_agents.h"

namespace ibsh::sim {

wire::RegisterStatus answer_environment_register(Device& /*device*/, const RegisterAccess& /*access*/) {
  return wire::RegisterStatus::unsupported_register;
}

std::vector<std::uint16_t> environment_registers(const Device& /*device*/) { return {}; }

}  // namespace ibsh::sim
