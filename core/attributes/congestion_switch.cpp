// How a switch marks packets.

#include "attributes/congestion_call.h"
#include "base/text.h"

namespace ibsh::attributes {
namespace {

using namespace wire;
using Setting = SwitchCongestionSetting;
using PortMask = Bytes<32>;

constexpr std::array<std::pair<std::string_view, PortMask Setting::*>, 2> port_masks{
    {{"victim_ports", &Setting::victim_mask}, {"credit_ports", &Setting::credit_mask}}};

PortMask parse_ports(std::string_view text, PortNumber last) {
  PortMask mask{};
  if (equal_ignoring_case(text, "none")) return mask;
  for (const std::string_view word : split_list(text))
    congestion::bit_of_port(static_cast<unsigned>(parse_in_range(word, 0, last))).set(mask, 1);
  return mask;
}

/// The switch takes only what the control map names.
void put_in_force(Setting& setting, BitSpan field) {
  for (std::size_t bit = 0; bit < congestion::controlled_bytes.size(); ++bit) {
    const auto [offset, size] = congestion::controlled_bytes[bit];
    if (field.offset / 8 >= offset && field.offset / 8 < offset + size)
      setting.control_map = setting.control_map | 1U << bit;
  }
}

Setting change_setting(const CongestionAgent& agent, AttributeCall& call, Setting wanted) {
  std::vector<std::size_t> changed_masks;
  for (std::size_t i = 0; i < port_masks.size(); ++i) {
    const auto [name, mask] = port_masks[i];
    const auto text = take_change(call, name);
    if (!text) continue;
    wanted.*mask = within(name, [&] { return parse_ports(*text, call.device.info.num_ports); });
    put_in_force(wanted, span_of(mask));
    changed_masks.push_back(i);
  }
  make_changes(call, writable_bytes_of(wanted));
  for (const Field& field : call.attribute.fields) {
    if (std::ranges::count(call.changes, field.name, &Change::field) > 0) put_in_force(wanted, field.bits);
  }
  const Setting read_back = agent.set(wanted);
  require_applied(call, bytes_of(wanted), bytes_of(read_back));
  for (const std::size_t i : changed_masks) {
    const auto [name, mask] = port_masks[i];
    if (wanted.*mask != read_back.*mask)
      fail(ErrorKind::not_applied, "{} acknowledged the change, but {} reads otherwise", call.device.smp.label(), name);
  }
  return read_back;
}

View access_switch_setting(const AttributeCall& given) {
  require_switch(given);
  if (given.device.port() != 0 && !given.changes.empty()) {
    fail(ErrorKind::usage, "this would change all of {}: leave out /PORT, or use switchportcongestionsetting",
         given.device.smp.label());
  }
  AttributeCall call = given;
  const CongestionAgent agent(given);
  auto setting = agent.get<Setting>();
  if (!call.changes.empty()) setting = change_setting(agent, call, setting);
  Record masks;
  for (const auto& [name, mask] : port_masks) masks.push_back({std::string(name), ports_in(setting.*mask)});
  return {show_fields(call, bytes_of(setting), std::move(masks)).value};
}

View access_port_setting(const AttributeCall& call) {
  require_switch(call);
  const CongestionAgent agent(call);
  if (const auto port = call.device.given_port) {
    const unsigned place = *port / congestion::ports_per_block;
    const unsigned index = *port % congestion::ports_per_block;
    auto ports = agent.get<PortCongestionBlock>(place);
    if (!call.changes.empty()) {
      PortCongestionEntry wanted = ports.block[index];
      make_changes(call, writable_bytes_of(wanted));
      congestion::port_valid.set(wanted, 1);
      ports.block[index] = wanted;
      ports = agent.set(ports, place);
      require_applied(call, bytes_of(wanted), bytes_of(ports.block[index]));
    }
    return show_fields(call, bytes_of(ports.block[index]), {{"port", *port}});
  }
  if (!call.changes.empty()) fail(ErrorKind::usage, "say which port, as in {}/1", call.device.smp.label());
  List rows;
  PortCongestionBlock ports{};
  for (unsigned port = 0; port <= call.device.info.num_ports; ++port) {
    const unsigned index = port % congestion::ports_per_block;
    if (index == 0) ports = agent.get<PortCongestionBlock>(port / congestion::ports_per_block);
    rows.push_back(show_fields(call, bytes_of(ports.block[index]), {{"port", port}}).value);
  }
  return {std::move(rows)};
}

}  // namespace

List ports_in(const PortMask& mask) {
  List ports;
  for (unsigned port = 0; port < 8 * mask.size(); ++port) {
    if (congestion::bit_of_port(port).get(mask) != 0) ports.emplace_back(port);
  }
  return ports;
}

std::vector<Attribute> switch_congestion_attributes() {
  return {
      {"switchcongestionsetting",
       {"ss"},
       "when a switch marks packets as congested",
       "victim_ports and credit_ports are lists of ports, or `none`. A change sets its own bit in control_map.",
       "ib set switchcongestionsetting leaf1 threshold 15 victim_ports {1 2 3 4}",
       access_switch_setting,
       {"victim_ports", "credit_ports"},
       {field("control_map", &Setting::control_map, codec::hex()), writable("threshold", congestion::threshold),
        writable("packet_size", &Setting::packet_size), writable("cs_threshold", congestion::cs_threshold),
        writable("cs_return_delay", &Setting::cs_return_delay), writable("marking_rate", &Setting::marking_rate)}},
      {"switchportcongestionsetting",
       {"sp"},
       "when one port of a switch marks packets",
       "Without /PORT, `get` lists all ports. A change makes the port's entry valid.",
       "ib set switchportcongestionsetting leaf1/5 threshold 8",
       access_port_setting,
       {},
       {field("valid", congestion::port_valid, codec::flag()),
        writable("control_type", congestion::port_control_type, codec::one_of({{"marking", 0}, {"starvation", 1}}, 2)),
        writable("threshold", congestion::port_threshold), writable("packet_size", &PortCongestionEntry::packet_size),
        writable("parameter", &PortCongestionEntry::cong_param)}},
  };
}

}  // namespace ibsh::attributes
