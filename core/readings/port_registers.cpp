#include "readings/port_registers.h"

namespace ibsh::readings {
namespace {

using namespace wire;
using engine::Task;

/// Local ports have holes, and nothing tells their number. Quantum-2 has 128, and later chips have more.
constexpr unsigned most_local_ports = 260;

/// What the readings of one pass have learnt of a device's ports.
struct PortMap {
  std::set<std::uint16_t> lacking;
  std::map<unsigned, unsigned> local_ports;  ///< by InfiniBand port
  unsigned tried = 0;
  std::optional<Error> refusal;  ///< one that may have hidden a port
  std::optional<bool> takes_ib_ports;
};

PortMap& port_map(Device& device) {
  if (!device.access.shared.has_value()) device.access.shared = PortMap();
  return std::any_cast<PortMap&>(device.access.shared);
}

/// PLIB maps only from local ports, so they are tried in turn: from both ends, since chips number them either way.
/// False once there is none left.
Task<bool> try_next_local_port(Device& device) {
  PortMap& map = port_map(device);
  if (map.tried == most_local_ports || map.lacking.contains(Plib::id)) co_return false;
  const unsigned count = device.node().port_count();
  const unsigned inward = map.tried % 2 == 0 ? (map.tried / 2) + 1 : count - (map.tried / 2);
  const unsigned local = map.tried < count ? inward : map.tried + 1;
  const mgmt::RegisterReply reply = co_await device.ask(Plib{LocalPortIndex::of(local)});
  ++map.tried;
  if (reply.is_unsupported()) {
    map.lacking.insert(Plib::id);
  } else if (reply.status != RegisterStatus::bad_parameter) {
    try {
      reply.require(Plib::name);
      map.local_ports.try_emplace(reply.as<Plib>().ib_port(), local);
    } catch (const Error& error) {
      map.refusal = error;
    }
  }
  co_return true;
}

/// Empty if there is no telling.
Task<std::string> serial_at(Device& device, LocalPortIndex index) {
  Pddr request{ModulePage::selector};
  request.head.port = index;
  const mgmt::RegisterReply reply = co_await device.ask(request);
  if (reply.is_unsupported()) note_lack(device, Pddr::id);
  co_return reply.ok() ? text_of_field(reply.as<ModulePage>().serial) : "";
}

/// Firmware that ignored the flag for InfiniBand numbers would answer for another port. So one cable is read both
/// ways, on a port whose two numbers cannot be of one module.
Task<bool> takes_ib_ports(Device& device) {
  constexpr int ports_in_a_cage = 4;
  const std::vector<PortNumber> linked = device.node().linked_ports();
  const auto& known = port_map(device).local_ports;
  for (bool has_more = linked.size() > 1; has_more;) {
    for (const PortNumber port : linked) {
      const auto found = known.find(port);
      if (found == known.end() || std::abs(static_cast<int>(found->second) - port) < ports_in_a_cage) continue;
      const std::string by_local = co_await serial_at(device, LocalPortIndex::of(found->second));
      if (by_local.empty()) co_return false;
      const std::string by_ib = co_await serial_at(device, LocalPortIndex::of_ib_port(port));
      co_return by_ib == by_local;
    }
    if (std::ranges::all_of(device.ports, [&](PortNumber port) { return known.contains(port); })) break;
    has_more = co_await try_next_local_port(device);
  }
  co_return false;
}

}  // namespace

Task<> read_each_port(Device& device, Task<> (*read_port)(Device&, PortNumber)) {
  for (const PortNumber port : device.ports) {
    try {
      co_await read_port(device, port);
    } catch (const Error& error) {
      device.add_failure(error, port);
    }
  }
}

bool lacks_register(Device& device, std::uint16_t id) { return port_map(device).lacking.contains(id); }
void note_lack(Device& device, std::uint16_t id) { port_map(device).lacking.insert(id); }

Task<std::optional<unsigned>> local_port_of(Device& device, PortNumber port) {
  if (!device.node().is_switch()) co_return port;
  const PortMap& map = port_map(device);
  for (bool has_more = true; has_more && !map.local_ports.contains(port);)
    has_more = co_await try_next_local_port(device);
  if (map.local_ports.contains(port)) co_return map.local_ports.at(port);
  if (map.refusal) throw Error(*map.refusal);
  if (map.local_ports.empty()) note_lack(device, Plib::id);
  co_return std::nullopt;
}

Task<std::optional<LocalPortIndex>> index_of(Device& device, PortNumber port) {
  PortMap& map = port_map(device);
  if (device.node().is_switch() && !map.takes_ib_ports) map.takes_ib_ports = co_await takes_ib_ports(device);
  if (map.takes_ib_ports.value_or(false)) co_return LocalPortIndex::of_ib_port(port);
  const auto local = co_await local_port_of(device, port);
  co_return local ? std::optional(LocalPortIndex::of(*local)) : std::nullopt;
}

Task<std::optional<Pddr>> read_page_bytes(Device& device, PortNumber port, std::uint16_t id, PageHead selector,
                                          std::size_t size) {
  if (lacks_register(device, id)) co_return std::nullopt;
  const auto index = co_await index_of(device, port);
  if (!index) co_return std::nullopt;
  selector.port = *index;
  const bool is_ppcnt = id == Ppcnt::id;
  auto request = is_ppcnt ? device.ask(Ppcnt{selector}) : device.ask(Pddr{selector});
  const mgmt::RegisterReply reply = co_await request;
  if (reply.is_unsupported()) note_lack(device, id);
  // Older firmware has the register, but not each of its pages.
  if (reply.is_unsupported() || reply.status == RegisterStatus::bad_parameter) co_return std::nullopt;
  const std::string_view name = is_ppcnt ? Ppcnt::name : Pddr::name;
  reply.require(name);
  if (reply.bytes.size() < size) co_return std::nullopt;
  const auto page = reply.as<Pddr>();
  if (is_ppcnt ? (page.head.group & PageHead::group_mask) != selector.group : page.head.page != selector.page)
    fail(ErrorKind::status, "the reply to {} is not the page that was asked for", name);
  co_return page;
}

std::optional<double> seconds_in(Be64 milliseconds) {
  constexpr std::chrono::milliseconds longest = std::chrono::years(50);
  if (milliseconds > static_cast<std::uint64_t>(longest.count())) return std::nullopt;
  return static_cast<double>(milliseconds.value()) / 1000;
}

}  // namespace ibsh::readings
