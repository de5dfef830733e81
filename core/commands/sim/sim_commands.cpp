#include "base/text.h"
#include "commands/command.h"
#include "commands/output_file.h"
#include "commands/sim/sim_groups.h"
#include "commands/sim/sim_physical.h"
#include "commands/sim/sim_targets.h"
#include "image/made_up.h"
#include "model/target.h"
#include "sim/simulator.h"

namespace ibsh::commands {
namespace {

using model::PortRef;

/// The faults of the node that word `index` names, or of the whole fabric if there is no such word.
sim::Faults& faults(Session& session, const Arguments& arguments, std::size_t index) {
  sim::Simulator& simulator = session.simulator();
  if (index == arguments.words.size()) return simulator.common_faults();
  const model::Match match = find(session, arguments.words[index]);
  return simulator.network().device(match.node).faults;
}

template <bool IsPulled>
Result set_pulled(Session& session, const Arguments& arguments) {
  const PortRef at = find_port(session, arguments.words[0]);
  session.simulator().network().set_pulled(at, IsPulled);
  return {};
}

Result degrade(Session& session, const Arguments& arguments) {
  const PortRef at = find_port(session, arguments.words[0]);
  session.simulator().network().limit_cable(at, wire::parse_rate(arguments.words[1]));
  return {};
}

template <bool IsSilent>
Result set_silent(Session& session, const Arguments& arguments) {
  faults(session, arguments, 0).silent = IsSilent;
  return {};
}

template <auto Setting, unsigned Most>
Result set_fault(Session& session, const Arguments& arguments) {
  const auto amount = static_cast<unsigned>(parse_in_range(arguments.words[0], 0, Most));
  faults(session, arguments, 1).*Setting = amount;
  return {};
}

template <auto Setting>
Result set_delay(Session& session, const Arguments& arguments) {
  constexpr double hour = 3'600'000;
  const std::chrono::duration<double, std::milli> time(parse_real(arguments.words[0], 0, hour));
  faults(session, arguments, 1).*Setting = std::chrono::round<std::chrono::microseconds>(time);
  return {};
}

Result plant_fault(Session& session, const Arguments& arguments) {
  const sim::Trigger trigger{parse_number<std::uint32_t>(arguments.option("after").value_or("0")),
                             arguments.has("lasting")};
  const model::Match match = find(session, arguments.words[1]);
  sim::Device& device = session.simulator().network().device(match.node);
  const std::map<std::string_view, std::optional<sim::Trigger>*> kinds{{"lose-request", &device.faults.lost_request},
                                                                       {"lose-reply", &device.faults.lost_reply},
                                                                       {"lose-power", &device.faults.lost_power},
                                                                       {"forget-write", &device.board.forgotten_write}};
  for (const auto& [kind, planted] : kinds) {
    if (kind == arguments.words[0]) *planted = trigger;
    if (arguments.words[0] == "none") planted->reset();
  }
  return {};
}

constexpr std::string_view garbling_kinds = "duplicate|late|short|nonsense|noise";

Result set_garbling(Session& session, const Arguments& arguments) {
  const auto kinds = split(garbling_kinds, '|');
  session.simulator().garbling() = {
      static_cast<sim::Garbling::Kind>(std::ranges::find(kinds, arguments.words[0]) - kinds.begin()),
      static_cast<unsigned>(parse_in_range(arguments.words[1], 0, 100))};
  return {};
}

Result set_adaptive_routing(Session& session, const Arguments& arguments) {
  sim::Network& network = session.simulator().network();
  for (model::NodeId id = 0; id < network.topology().nodes.size(); ++id) {
    if (auto& info = network.device(id).adaptive_routing)
      wire::ar_info::enabled.set(*info, arguments.words[0] == "on" ? 1 : 0);
  }
  return {};
}

Result advance_clock(Session& session, const Arguments& arguments) {
  using Seconds = std::chrono::duration<double>;
  sim::Simulator& simulator = session.simulator();
  if (!arguments.words.empty()) {
    const Seconds time(parse_real(arguments.words[0], 0, Seconds(std::chrono::days(1)).count()));
    simulator.wait(std::chrono::round<transport::Duration>(time));
  }
  return {Seconds(simulator.now()).count()};
}

Result make_image(Session& session, const Arguments& arguments) {
  const model::Match match = find(session, arguments.words[1]);
  const sim::Board& board = session.simulator().network().device(match.node).board;
  const auto version = try_parse_firmware_version(arguments.words[2]);
  if (!version || std::max({version->major, version->minor, version->sub_minor}) > all_ones(16))
    fail(ErrorKind::value, "{} is no version such as 27.2012.1010", quote(arguments.words[2]));
  image::Recipe recipe{board.psid, *version, board.hardware_id};
  if (const auto size = arguments.option("size"))
    recipe.boot_size = parse_size(*size, image::Recipe::smallest_size, image::Recipe::largest_size) / 4 * 4;
  AtomicFile file(replaceable(session, arguments.words[0], made_up_image_file));
  file.write(image::make_up(recipe));
  file.commit();
  return {};
}

Result set_counter(Session& session, const Arguments& arguments) {
  const PortRef at = find_port(session, arguments.words[0]);
  for (std::size_t i = 0; i < wire::detail_counters.size(); ++i) {
    const wire::DetailCounter& detail = wire::detail_counters[i];
    if (arguments.words[1] != detail.name && arguments.words[1] != detail.spec_name) continue;
    session.simulator().network().port(at).details[i] = parse_number<std::uint16_t>(arguments.words[2]);
    return {};
  }
  const std::size_t index = wire::counter_index(arguments.words[1]);
  const bool is_in_bytes =
      wire::counters()[index].kind == wire::Counter::Kind::data && wire::counters()[index].name == arguments.words[1];
  session.simulator().network().port(at).counters[index] =
      parse_number<std::uint64_t>(arguments.words[2]) / (is_in_bytes ? wire::bytes_per_data_unit : 1);
  return {};
}

Result set_sensor(Session& session, const Arguments& arguments) {
  const model::Match match = find(session, arguments.words[0]);
  sim::Environment& environment = session.simulator().network().device(match.node).board.environment;
  const auto chosen = [&](auto& sensors) -> auto& {
    const auto index = parse_number<unsigned>(arguments.words[2]);
    for (auto& sensor : sensors) {
      if (sensor.index == index) return sensor;
    }
    fail(ErrorKind::value, "it has no {} {}; `ib sensors` lists those that it has", arguments.words[1], index);
  };
  const std::string& kind = arguments.words[1];
  const std::string& value = arguments.words[3];
  if (kind == "fan" && !environment.fans.empty()) {
    const auto index = static_cast<unsigned>(parse_in_range(arguments.words[2], 0, 15));
    if (std::ranges::count(environment.fans, index, &readings::Fan::index) == 0) environment.fans.push_back({index});
  }
  if (kind == "temperature") chosen(environment.temperatures).celsius = parse_real(value, -100, 200);
  if (kind == "fan") chosen(environment.fans).rpm = parse_number<std::uint16_t>(value);
  if (kind == "supply")
    chosen(environment.supplies).state =
        parse_in_range(value, 0, 1) == 1 ? readings::Supply::State::ok : readings::Supply::State::no_power;
  return {};
}

Result set_register(Session& session, const Arguments& arguments) {
  const model::Match match = find(session, arguments.words[0]);
  const auto id = parse_number<std::uint16_t>(arguments.words[1]);
  std::vector<std::uint8_t> bytes;
  for (const std::string& words : std::span(arguments.words).subspan(2)) {
    for (const std::string_view word : split_list(words))
      std::ranges::copy(wire::bytes_of(wire::Be32(parse_number<std::uint32_t>(word))), std::back_inserter(bytes));
  }
  auto& recorded = session.simulator().network().device(match.node).board.environment.recorded;
  recorded.erase(id);
  if (!bytes.empty()) recorded[id] = std::move(bytes);
  return {};
}

Result set_manager(Session& session, const Arguments& arguments) {
  sim::Simulator& simulator = session.simulator();
  // What the SM owes the fabric so far happens first.
  simulator.manager().catch_up();
  simulator.manager().set_running(arguments.words[0] == "on");
  return {};
}

}  // namespace

std::vector<Command> sim_commands() {
  using sim::Faults;
  const Parameter port{"TARGET/PORT", Parameter::Kind::target};
  const Parameter node{"TARGET", Parameter::Kind::target};
  const Parameter scope{"TARGET", Parameter::Kind::target, Parameter::Count::optional};
  constexpr std::string_view everywhere = "Without a target it holds for every node; 0 ends it.";
  std::vector<Command> commands{
      {"sim pull",
       {port},
       {},
       "Pull a simulated cable",
       "The SM routes round it at once.",
       "ib sim pull leaf1/5",
       on_each_simulated<set_pulled<true>>},
      {"sim plug",
       {port},
       {},
       "Plug a pulled cable in again",
       "",
       "ib sim plug leaf1/5",
       on_each_simulated<set_pulled<false>>},
      {"sim degrade",
       {port, {"RATE"}},
       {},
       "Limit a cable to a width, a speed or both",
       "The link trains again, to the best rate that the cable and both ends allow. A higher limit mends it.",
       "ib sim degrade leaf1/6 2xEDR",
       on_each_simulated<degrade>},
      {"sim silence",
       {node},
       {},
       "Make a node answer nothing",
       "Its links stay up, and a switch still forwards by LID.",
       "ib sim silence leaf4",
       on_each_simulated<set_silent<true>>},
      {"sim wake",
       {node},
       {},
       "Make a silenced node answer again",
       "",
       "ib sim wake leaf4",
       on_each_simulated<set_silent<false>>},
      {"sim drop",
       {{"PERCENT"}, scope},
       {},
       "Lose a share of requests and replies",
       everywhere,
       "ib sim drop 10 spine1",
       set_fault<&Faults::drop_percent, 100>},
      {"sim delay",
       {{"MS"}, scope},
       {},
       "Delay replies",
       everywhere,
       "ib sim delay 200 leaf3",
       set_delay<&Faults::delay>},
      {"sim latency",
       {{"MS"}, scope},
       {},
       "Delay replies by MS for each link between this host and the node",
       everywhere,
       "ib sim latency 0.1",
       set_delay<&Faults::hop_delay>},
      {"sim reorder",
       {{"MS"}, scope},
       {},
       "Delay each reply by a random time up to MS",
       everywhere,
       "ib sim reorder 50",
       set_delay<&Faults::jitter>},
      {"sim busy",
       {{"COUNT"}, scope},
       {},
       "Answer the next requests with \"busy\"",
       everywhere,
       "ib sim busy 3 leaf1",
       set_fault<&Faults::busy_replies, 1'000'000>},
      {"sim garble",
       {{garbling_kinds, Parameter::Kind::choice}, {"PERCENT"}},
       {},
       "Spoil a share of all replies",
       "nonsense is random bytes; noise is the same behind sound headers. 0 ends it.",
       "ib sim garble short 10",
       set_garbling},
      {"sim fault",
       {{"lose-request|lose-reply|forget-write|lose-power|none", Parameter::Kind::choice}, node},
       {{"after", "COUNT", "spare this many MADs first; for forget-write, this many writes"},
        {"lasting", "", "strike from then on, not just once"}},
       "Plant a fault at one exact MAD",
       "A forgotten write to the flash or EEPROM is acknowledged. After losing power a node restarts, which takes four "
       "seconds. none removes these faults.",
       "ib sim fault lose-power leaf2 -after 100",
       plant_fault},
      {"sim clock",
       {{"SECONDS", Parameter::Kind::text, Parameter::Count::optional}},
       {},
       "Read the simulated clock, after letting SECONDS pass",
       "",
       "ib sim clock 60",
       advance_clock},
      {"sim image",
       {{"FILE"}, node, {"VERSION"}},
       {{"size", "BYTES", "how much a burn will send, up to 16M"}},
       "Make up a firmware image for a simulated node",
       "It holds no code, and `ib fw burn` refuses it on a real fabric.",
       "ib sim image new.bin leaf1 27.2012.1010",
       make_image},
      {"sim counter",
       {port, {"COUNTER", Parameter::Kind::counter}, {"VALUE"}},
       {},
       "Set a counter",
       "It takes the names of `ib counters` and `ib readings error_details`, and perfquery's; under those, data is in "
       "units of four bytes.",
       "ib sim counter leaf1/2 symbol_errors 65535",
       set_counter},
      {"sim sensor",
       {node, {"temperature|fan|supply", Parameter::Kind::choice}, {"INDEX"}, {"VALUE"}},
       {},
       "Set a sensor",
       "VALUE is in degrees Celsius or rpm; for a supply it is 1, or 0 for no power. A switch has four fans, and gains "
       "any other up to 15 that is set.",
       "ib sim sensor leaf1 fan 2 0",
       set_sensor},
      {"sim register",
       {node, {"ID"}, {"DWORD", Parameter::Kind::text, Parameter::Count::any}},
       {},
       "Make a register of sensors, modules or ports read as given",
       "It then reads so for every index, as when a real switch's answer is replayed. Without DWORDs it is the "
       "simulator's own again.",
       "ib sim register leaf1 0x9001 0 0",
       set_register},
      {"sim adaptive",
       {{"on|off", Parameter::Kind::choice}},
       {},
       "Make the switches say that they route adaptively",
       "MADs still take the static routes.",
       "ib sim adaptive on",
       set_adaptive_routing},
      {"sim sm",
       {{"on|off", Parameter::Kind::choice}},
       {},
       "Start or stop the simulated SM",
       "While it is off, tables stay as they are and new links stay in Init. Starting it makes it sweep.",
       "ib sim sm off",
       set_manager},
  };
  std::ranges::move(sim_physical_commands(), std::back_inserter(commands));
  return commands;
}

}  // namespace ibsh::commands
