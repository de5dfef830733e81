#include "commands/sim/sim_firmware.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.h"
#include "model/target.h"
#include "sim/simulator.h"

namespace ibsh::commands {
namespace {

wire::Bytes<wire::mad_size> parse_mad(std::string_view hex) {
  wire::Bytes<wire::mad_size> mad{};
  if (const auto stray = hex.find_first_not_of("0123456789abcdefABCDEF"); stray != std::string_view::npos)
    fail(ErrorKind::value, "the MAD has {} at character {}, which is no hex digit", quote(hex.substr(stray, 1)),
         stray + 1);
  if (hex.size() != 2 * mad.size())
    fail(ErrorKind::value, "a MAD has {} hex digits, not {}", 2 * mad.size(), hex.size());
  for (std::size_t i = 0; i < mad.size(); ++i) mad[i] = parse_number<std::uint8_t>(hex.substr(2 * i, 2), Radix::hex);
  return mad;
}

Result exchange_mad(Session& session, const Arguments& arguments) {
  // The sender's own pauses cannot be seen from here, and a device that it polls must get on with its work.
  constexpr std::chrono::milliseconds time_between_mads{100};
  constexpr std::chrono::seconds longest_wait{30};
  sim::Simulator& simulator = session.simulator();
  Lid lid{within("LID", [&] { return parse_number<std::uint16_t>(arguments.words[0]); })};
  const auto mad = parse_mad(trim(arguments.words[1]));
  const wire::MadClass mad_class = wire::load<wire::MadHeader>(mad).mad_class;
  if (mad_class == wire::MadClass::directed_smp && lid.value == 0) lid = Lid{Lid::permissive};
  simulator.wait(time_between_mads);
  const auto port = simulator.open(session.local_port());
  transport::Incoming reply;
  if (port->send({lid, is_smp(mad_class) ? 0U : 1U}, mad, longest_wait) || !port->receive(reply, longest_wait))
    return {""};
  return {fmt::format("{:02x}", fmt::join(reply.bytes, ""))};
}

Result set_update_traits(Session& session, const Arguments& arguments) {
  sim::Network& network = session.simulator().network();
  model::Fabric fabric = network.current();
  session.names().apply(fabric);
  sim::UpdateTraits traits{.is_secured = arguments.has("secured"),
                           .refuses_while_pending = arguments.has("one-pending")};
  if (arguments.has("small-blocks")) traits.largest_block = wire::Mcda::proven_size;
  if (const auto seconds = arguments.option("step-time"))
    traits.step_time = std::chrono::seconds(within("-step-time", [&] { return parse_in_range(*seconds, 1, 3600); }));
  network.device(model::resolve(fabric, model::Target::parse(arguments.words[0])).node).board.traits = traits;
  return {};
}

}  // namespace

std::vector<Command> sim_firmware_commands() {
  return {
      {"sim mad",
       {{"LID"}, {"HEX"}},
       {},
       "Hand one raw MAD to the simulated fabric, and return the reply",
       "HEX is 256 bytes; so is the reply, or it is empty if none comes within 30 simulated seconds. A directed route "
       "goes to LID 65535. Each MAD lets a tenth of a second pass.",
       "ib sim mad 2 01010101[string repeat 0 24]0011[string repeat 0 476]",
       exchange_mad},
      {"sim firmware",
       {{"TARGET", Parameter::Kind::target}},
       {{"secured", "", "refuse to have the flash read or written"},
        {"one-pending", "", "take no image while another waits for a restart"},
        {"small-blocks", "", "take no more of an image in one MAD than mstflint sends"},
        {"step-time", "SECONDS", "how long checking an image takes, and activating it (2)"}},
       "Choose how a node's firmware behaves in an update",
       "What is left out is off.",
       "ib sim firmware leaf2 -secured -step-time 25",
       set_update_traits},
  };
}

}  // namespace ibsh::commands
