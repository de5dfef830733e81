// A switch's GPIO pins and its port mirror.

#include "access/transfer.h"
#include "commands/devices/device_commands.h"
#include "commands/vendor_device.h"
#include "mgmt/peripherals.h"

namespace ibsh::commands {
namespace {

using namespace wire;

/// Makes a change, and then `read` fails unless the device is as wanted. That also settles a lost reply.
Result change(Session& session, const mgmt::Endpoint& device, const engine::Request& request, std::string_view what,
              const std::function<Result()>& read) {
  const engine::Reply reply = session.engine().call(request);
  if (!reply.ok() && !reply.is_in_doubt()) fail(reply.error_kind(), "{}: {}", device.name, reply.describe(what));
  return within(fmt::format("{}, and reading back did not confirm it", reply.describe(what)), read);
}

std::string hex_pins(std::uint64_t pins) { return fmt::format("{:#018x}", pins); }

Gpio read_pins(Session& session, const mgmt::Endpoint& device) {
  return access::ask_device(session.engine(), device.name, mgmt::read_gpio(device.lid), "the GPIO read")
      .attribute<Gpio>();
}

std::uint64_t levels_in(const Gpio& pins) { return std::uint64_t{pins.data_high} << 32U | pins.data_low; }

Result show_pins(const Gpio& pins) {
  List raw;
  for (const Be32 dword : recast<std::array<Be32, 4>>(pins)) raw.emplace_back(fmt::format("{:#010x}", dword.value()));
  return {Record{{"pins", hex_pins(levels_in(pins))}, {"raw", raw}}};
}

Result gpio_read(Session& session, const Arguments& arguments) {
  return show_pins(read_pins(session, endpoint_of(session, locate(session, arguments.words[0], Purpose::read))));
}

Result gpio_write(Session& session, const Arguments& arguments) {
  session.require_writable();
  const auto mask = within("the mask", [&] { return parse_in_range(arguments.words[1], 1, all_ones(64)); });
  const auto data = within("the data", [&] { return parse_number<std::uint64_t>(arguments.words[2]); });
  if ((data & ~mask) != 0) fail(ErrorKind::value, "the data {:#x} has bits outside the mask {:#x}", data, mask);
  if (!session.is_simulated() && !arguments.has("force")) {
    fail(ErrorKind::refused,
         "no real device has confirmed the layout of a GPIO write, so it may set other pins. Add -force to do it "
         "anyway");
  }
  const mgmt::Endpoint device = endpoint_of(session, locate(session, arguments.words[0], Purpose::change));
  return change(session, device, mgmt::write_gpio(device.lid, mask, data), "the GPIO write", [&] {
    const Gpio pins = read_pins(session, device);
    if ((levels_in(pins) & mask) != data)
      fail(ErrorKind::not_applied, "{}'s pins are {}", device.name, hex_pins(levels_in(pins)));
    return show_pins(pins);
  });
}

Mirror read_mirror(Session& session, const mgmt::Endpoint& device) {
  return access::ask_device(session.engine(), device.name, mgmt::read_mirror(device.lid), "the mirror read")
      .attribute<Mirror>();
}

Result show_mirror(const Mirror& ports) { return {Record{{"from", ports.from.value()}, {"to", ports.to.value()}}}; }

Result mirror(Session& session, const Arguments& arguments) {
  const auto& words = arguments.words;
  if (words.size() == 1)
    return show_mirror(read_mirror(session, endpoint_of(session, locate(session, words[0], Purpose::read))));
  if (words.size() == 2) fail(ErrorKind::usage, "give both ports: ib mirror TARGET FROM TO");
  session.require_writable();
  const Mirror wanted{parse_number<std::uint32_t>(words[1]), parse_number<std::uint32_t>(words[2])};
  const mgmt::Endpoint device = endpoint_of(session, locate(session, words[0], Purpose::change));
  return change(session, device, mgmt::write_mirror(device.lid, wanted), "the mirror write", [&] {
    const Mirror ports = read_mirror(session, device);
    if (ports.from != wanted.from.value() || ports.to != wanted.to.value())
      fail(ErrorKind::not_applied, "{} mirrors from {} to {}", device.name, ports.from.value(), ports.to.value());
    return show_mirror(ports);
  });
}

}  // namespace

std::vector<Command> pin_commands() {
  const Parameter target{"TARGET", Parameter::Kind::target};
  const auto optional = [](std::string_view name) {
    return Parameter{name, Parameter::Kind::text, Parameter::Count::optional};
  };
  return {
      {"gpio read",
       {target},
       {},
       "Read a switch's GPIO pins",
       "Where a reply has the pins is unconfirmed, so `raw` gives its first four dwords.",
       "ib gpio read leaf1",
       gpio_read},
      {"gpio write",
       {target, {"MASK"}, {"DATA"}},
       {{"force", "", "send it to a real device"}},
       "Set the GPIO pins in MASK",
       "It fails unless they read back so. The layout of this MAD is unconfirmed.",
       "ib gpio write leaf1 0xff 0x5a",
       gpio_write},
      {"mirror",
       {target, optional("FROM"), optional("TO")},
       {},
       "Show or set a switch's port mirror",
       "The two numbers are sent as they are; that a switch takes them as port numbers is unconfirmed.",
       "ib mirror leaf1 1 8",
       mirror},
  };
}

}  // namespace ibsh::commands
