#include "access/device.h"

#include "base/error.h"

namespace ibsh::access {

PortNumber Device::port() const {
  if (given_port) return *given_port;
  if (is_switch()) return 0;
  if (end_ports.size() > 1) {
    fail(ErrorKind::ambiguous, "{0} has {1} ports on this fabric: say which, as in {0}/{2}", smp.label(),
         end_ports.size(), end_ports.front());
  }
  return wire::entry_port(info);
}

PortNumber Device::entered_port() const {
  const PortNumber number = port();
  if (!is_switch() && number != wire::entry_port(info)) {
    fail(ErrorKind::target,
         "{} is reached through its port {}, and an adapter gives this only for that port; port {} needs a link to "
         "this fabric, and its own LID or route",
         smp.label(), wire::entry_port(info), number);
  }
  return number;
}

std::string Device::name(const model::NodeNames& names) const {
  return known_name ? *known_name : names.name(guid(), text_of(smp.get<wire::NodeDescription>().description));
}

}  // namespace ibsh::access
