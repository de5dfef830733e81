#include "commands/sim/sim_physical.h"

#include "base/text.h"
#include "commands/sim/sim_targets.h"
#include "sim/modules.h"
#include "sim/simulator.h"

namespace ibsh::commands {
namespace {

/// Fails unless the link is up.
model::PortRef find_linked_port(Session& session, const std::string& text) {
  const model::PortRef at = find_port(session, text);
  const sim::Network& network = session.simulator().network();
  if (!network.across(at)) fail(ErrorKind::port_down, "{} has no link", network.topology().label(at));
  return at;
}

Result plant_ber(Session& session, const Arguments& arguments) {
  const model::PortRef at = find_linked_port(session, arguments.words[0]);
  sim::Simulator& simulator = session.simulator();
  sim::Device& device = simulator.network().device(at.node);
  if (device.board.generation == sim::Board::Generation::legacy || !device.board.answers_vendor_mads)
    fail(ErrorKind::target, "{} has no registers that could show bit errors",
         simulator.network().topology().nodes[at.node].name);
  sim::PlantedErrors errors{within("RAW", [&] { return parse_real(arguments.words[1], 0, 0.1); })};
  if (arguments.words.size() > 2)
    errors.effective = within("EFFECTIVE", [&] { return parse_real(arguments.words[2], 0, errors.raw); });
  if (const auto lane = arguments.option("lane"))
    errors.lane = within("-lane", [&] { return parse_in_range(*lane, 0, sim::lane_count(device, at.port) - 1); });
  sim::plant_errors(device, at.port, errors, simulator.now());
  return {};
}

Result flap_link(Session& session, const Arguments& arguments) {
  const model::PortRef at = find_linked_port(session, arguments.words[0]);
  const std::uint64_t count = arguments.words.size() > 1 ? parse_in_range(arguments.words[1], 1, 100'000) : 1;
  sim::Network& network = session.simulator().network();
  for (std::uint64_t done = 0; done < count; ++done) network.retrain(at, sim::Drop::signal);
  return {};
}

Result restart_node(Session& session, const Arguments& arguments) {
  const model::Match match = find(session, arguments.words[0]);
  session.simulator().network().restart_at(match.node, session.simulator().now());
  return {};
}

Result swap_cable(Session& session, const Arguments& arguments) {
  const model::PortRef at = find_port(session, arguments.words[0]);
  session.simulator().network().swap_cable(at);
  return {};
}

void plant_in_module(Session& session, const Arguments& arguments, sim::ModuleSetting setting) {
  const model::PortRef at = find_port(session, arguments.words[0]);
  sim::Simulator& simulator = session.simulator();
  sim::Device& device = simulator.network().device(at.node);
  const auto plugged = sim::module_at(device, at.port);
  if (!plugged || !plugged->is_plugged())
    fail(ErrorKind::target, "{} has no module", simulator.network().topology().label(at));
  if (const auto lane = arguments.option("lane"))
    setting.lane =
        within("-lane", [&] { return parse_in_range(*lane, 0, sim::module_lane_count(device, at.port) - 1); });
  sim::settle(device, at.port, simulator.now()).module_settings.push_back(setting);
}

Result set_light(Session& session, const Arguments& arguments) {
  plant_in_module(session, arguments, {sim::ModuleSetting::What::rx_dbm, parse_real(arguments.words[1], -50, 8)});
  return {};
}

/// In the order of `ModuleSetting::What`, from its second on.
constexpr std::string_view module_values = "tx_dbm|bias|temperature|voltage|tx_fault";

Result set_module_value(Session& session, const Arguments& arguments) {
  constexpr std::array<std::pair<double, double>, 5> ranges{{{-50, 8}, {0, 130}, {-100, 125}, {0.1, 6}, {0, 1}}};
  const auto names = split(module_values, '|');
  const auto place = static_cast<std::size_t>(std::ranges::find(names, arguments.words[1]) - names.begin());
  const double value = parse_real(arguments.words[2], ranges.at(place).first, ranges.at(place).second);
  plant_in_module(session, arguments, {static_cast<sim::ModuleSetting::What>(place + 1), value});
  return {};
}

}  // namespace

std::vector<Command> sim_physical_commands() {
  const Parameter port{"TARGET/PORT", Parameter::Kind::target};
  const Option one_lane{"lane", "LANE", "on this lane of the port alone, counted from 0"};
  return {
      {"sim ber",
       {port, {"RAW"}, {"EFFECTIVE", Parameter::Kind::text, Parameter::Count::optional}},
       {{"lane", "LANE", "put the raw errors on this lane alone, counted from 0"}},
       "Set the rates of bit errors that a port receives, before and after FEC",
       "Without EFFECTIVE, FEC corrects what it would of random errors. The port's bit counters start afresh, as if "
       "it had run so for up to three hours. No PMA counter changes.",
       "ib sim ber leaf1/1 1e-5 1e-9",
       plant_ber},
      {"sim flap",
       {port, {"COUNT", Parameter::Kind::text, Parameter::Count::optional}},
       {},
       "Make a port lose its signal and train again, once or COUNT times",
       "",
       "ib sim flap leaf1/5 3",
       flap_link},
      {"sim restart",
       {{"TARGET", Parameter::Kind::target}},
       {},
       "Restart a node",
       "Its links are down for four simulated seconds, and its counters and uptime start from 0.",
       "ib sim restart host3; ib sim clock 10",
       restart_node},
      {"sim swap",
       {port},
       {},
       "Replace a cable with a new one",
       "It has another serial number, and none of the bit errors or module faults that were planted.",
       "ib sim swap leaf1/5",
       swap_cable},
      {"sim light",
       {port, {"DBM"}},
       {one_lane},
       "Set the light that a port's module receives",
       "The link is not affected.",
       "ib sim light leaf1/5 -14",
       set_light},
      {"sim module",
       {port, {module_values, Parameter::Kind::choice}, {"VALUE"}},
       {one_lane},
       "Set something else that a port's module measures",
       "VALUE is in dBm, mA, degrees Celsius or volts; for the flag tx_fault it is 1 or 0. The link is not affected.",
       "ib sim module leaf1/5 temperature 78",
       set_module_value},
  };
}

}  // namespace ibsh::commands
