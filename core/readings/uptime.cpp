#include "readings/uptime.h"

#include "readings/declare.h"

namespace ibsh::readings {
namespace {

engine::Task<> read_uptime(Device& device) {
  const auto seconds = static_cast<std::uint32_t>(device.access.identity.uptime.count());
  // Firmware that does not count it leaves 0.
  if (seconds > 0) device.add(Uptime{seconds, device.now()});
  co_return;
}

Declaration declare_uptime() {
  return {of<Uptime>({.help = "How long a device has run",
                      .pace = Pace::now_and_then,
                      .fields = {field("seconds", &Uptime::seconds, Role::gauge, "Since the device started"),
                                 field("read_at_ms", &Uptime::read_at, Role::time, "When it was read")}}),
          Declaration::Via::general_info, read_uptime};
}

const Entry uptime_entry(declare_uptime);

}  // namespace
}  // namespace ibsh::readings
