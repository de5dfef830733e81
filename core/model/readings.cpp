#include "model/readings.h"

namespace ibsh::model {

std::string to_string(Topic topic) {
  constexpr std::array names{"ports",    "losses",      "sms", "counters", "pkeys",
                             "firmware", "temperature", "qos", "routes",   "multicast"};
  const auto code = static_cast<std::size_t>(topic);
  return code < names.size() ? names[code] : wire::unknown_code(code);
}

}  // namespace ibsh::model
