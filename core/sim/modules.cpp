#include "sim/modules.h"

#include <fmt/format.h>

#include "sim/module_encoding.h"
#include "wire/port_status_registers.h"

namespace ibsh::sim {
namespace {

using namespace wire;
using readings::Module;

constexpr std::uint16_t quantum_chip = 0x24d;
constexpr std::uint16_t quantum2_chip = 0x257;

const PhysicalLayer& layer_of(const Device& device) { return device.board.environment.physical; }

/// Quantum-2 has two ports in each cage of eight lanes. A switch that shows twice its usual ports has split them.
struct Cages {
  explicit Cages(const Device& device) : is_osfp(device.board.hardware_id == quantum2_chip) {
    const unsigned ports = device.node_info.num_ports;
    const bool is_split = (device.board.hardware_id == quantum_chip && ports > 41) || (is_osfp && ports > 65);
    lanes_per_port = is_split ? 2 : 4;
    ports_per_cage = (is_osfp ? 8 : 4) / lanes_per_port;
  }

  bool is_osfp;
  unsigned lanes_per_port;
  unsigned ports_per_cage;
};

std::optional<unsigned> cage_of(const Device& device, PortNumber port) {
  if (!layer_of(device).is_twin()) return (port - 1U) / Cages(device).ports_per_cage;
  const auto* saved = layer_of(device).saved<Module>(port);
  return saved != nullptr ? saved->cage : std::nullopt;
}

std::vector<PortNumber> ports_in(const Device& device, unsigned cage) {
  const unsigned each = Cages(device).ports_per_cage;
  const bool is_twin = layer_of(device).is_twin();
  const unsigned last = std::min<unsigned>(is_twin ? UINT8_MAX : (cage + 1) * each, device.node_info.num_ports);
  std::vector<PortNumber> ports;
  for (unsigned port = is_twin ? 1 : (cage * each) + 1; port <= last; ++port) {
    if (cage_of(device, static_cast<PortNumber>(port)) == cage) ports.push_back(static_cast<PortNumber>(port));
  }
  return ports;
}

/// The module's lane that is this port's lane 0.
std::size_t first_lane_of(const Device& device, PortNumber port) {
  std::size_t lane = 0;
  for (const PortNumber other : ports_in(device, cage_of(device, port).value_or(0)))
    lane += other < port ? module_lane_count(device, other) : 0;
  return lane;
}

const PortPhysics* record_of(const Device& device, PortNumber port) {
  const auto found = layer_of(device).ports.find(port);
  return found == layer_of(device).ports.end() ? nullptr : &found->second;
}

void make_optical(Module& plugged, std::size_t lanes) {
  plugged.medium = Module::Medium::optical;
  plugged.part = "SIM-AOC-10M";
  plugged.metres = 10;
  plugged.celsius = 41.5;
  plugged.volts = 3.28;
  plugged.rx_dbm.assign(lanes, -1.5);
  plugged.tx_dbm.assign(lanes, 0.0);
  plugged.bias_ma.assign(lanes, 7.5);
  plugged.celsius_limit = 70;
  plugged.rx_dbm_limit = -10;
  plugged.tx_dbm_limit = -7;
  plugged.celsius_alarms = {-5, 75};
  plugged.volts_alarms = {2.97, 3.63};
  plugged.rx_alarms = {-13.01, 5};
  plugged.tx_alarms = {-10, 5};
  plugged.bias_alarms = {2, 15};
}

/// A cage has a module if any of its ports has a cable. It is optical from HDR up, or if anything was set in it.
Module made_up_module(const Device& device, PortNumber port) {
  const PhysicalLayer& layer = layer_of(device);
  Module plugged{.cage = cage_of(device, port)};
  std::optional<model::PortRef> named_after;
  bool is_optical = false;
  unsigned swaps = 0;
  for (const PortNumber number : ports_in(device, *plugged.cage)) {
    const model::PortRef at{layer.node, number};
    const auto peer = layer.topology->port(at).peer;
    if (!peer) continue;
    if (!named_after) named_after = std::min(at, *peer);
    const PortPhysics* record = record_of(device, number);
    swaps += record != nullptr ? record->cable_swaps : 0;
    is_optical |=
        rank(device.ports[number].cable_speed) >= rank(hdr) || (record != nullptr && !record->module_settings.empty());
    if (!device.ports[number].is_pulled)
      plugged.standard = Cages(device).is_osfp ? Module::Standard::cmis : Module::Standard::sff8636;
  }
  if (!plugged.is_plugged()) return plugged;
  plugged.medium = Module::Medium::passive_copper;
  plugged.vendor = "ibsh simulator";
  plugged.part = "SIM-DAC-2M";
  plugged.revision = "A1";
  plugged.serial =
      fmt::format("SIM{:06X}M{:02}{:03}", layer.topology->nodes[named_after->node].guid.value & all_ones(24),
                  named_after->port, swaps % 1000);
  plugged.metres = 2;
  if (is_optical) make_optical(plugged, module_lane_count(device, port));
  return plugged;
}

Module saved_module(const Device& device, PortNumber port, Module saved) {
  const auto is_pulled = [&](PortNumber each) { return device.ports[each].is_pulled; };
  if (!saved.cage || !saved.is_plugged()) return saved;
  const std::vector<PortNumber> ports = ports_in(device, *saved.cage);
  if (std::ranges::all_of(ports, is_pulled)) return {.cage = saved.cage};
  unsigned swaps = 0;
  for (const PortNumber each : ports)
    swaps += record_of(device, each) != nullptr ? record_of(device, each)->cable_swaps : 0;
  if (swaps == 0) return saved;
  Module fresh{.cage = saved.cage, .standard = saved.standard, .form = saved.form, .vendor = "ibsh simulator"};
  make_optical(fresh, module_lane_count(device, port));
  fresh.serial =
      fmt::format("SIM{:06X}C{:02}{:03}", device.node_info.node_guid & all_ones(24), *saved.cage, swaps % 1000);
  return fresh;
}

void apply_setting(const ModuleSetting& setting, Module& plugged) {
  using enum ModuleSetting::What;
  const auto set_lanes = [&](Module::Lanes& lanes) {
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
      if (setting.lane.value_or(lane) == lane) lanes[lane] = setting.value;
    }
  };
  switch (setting.what) {
    case rx_dbm: return set_lanes(plugged.rx_dbm);
    case tx_dbm: return set_lanes(plugged.tx_dbm);
    case bias: return set_lanes(plugged.bias_ma);
    case temperature: plugged.celsius = setting.value; break;
    case voltage: plugged.volts = setting.value; break;
    case tx_fault: plugged.flags.assign(setting.value > 0 ? 1 : 0, Module::Flag::tx_fault);
  }
}

Pmlp lane_map(const Device& device, LocalPortIndex local_port, PortNumber port) {
  const auto cage = cage_of(device, port);
  Pmlp map{local_port, static_cast<std::uint8_t>(cage ? module_lane_count(device, port) : 0)};
  const std::size_t first = first_lane_of(device, port);
  for (std::size_t lane = 0; lane < map.width; ++lane)
    map.lanes.at(lane) = {.tx_lane = static_cast<std::uint8_t>(first + lane),
                          .module_index = static_cast<std::uint8_t>(*cage)};
  return map;
}

std::optional<Module> plugged_into(const Device& device, unsigned cage) {
  const std::vector<PortNumber> ports = ports_in(device, cage);
  auto whole = ports.empty() ? std::nullopt : module_in_cage_of(device, ports.front());
  return whole && whole->is_plugged() ? whole : std::nullopt;
}

RegisterStatus answer_memory(const Device& device, const RegisterAccess& access) {
  auto request = access.request<Mcia>();
  const std::size_t end = std::size_t{request.offset} + request.size;
  if (request.size > Mcia::safe_size || offsetof(Mcia, data) + request.size > access.bytes.size() ||
      end > (request.offset < 128 ? 128U : 256U) || request.i2c_address != Mcia::module_address) {
    return RegisterStatus::bad_parameter;
  }
  const auto whole = plugged_into(device, request.module_index);
  request.status = whole ? Mcia::Status::good : Mcia::Status::absent;
  const ModuleRange range{request.page, static_cast<std::uint8_t>(request.offset),
                          static_cast<std::uint8_t>(request.size)};
  if (whole) store(request.data, 0, memory_of(*whole).at(range));
  return access.reply(request);
}

}  // namespace

std::optional<PortNumber> port_at(const Device& device, LocalPortIndex index) {
  const unsigned number = index.number();
  if (number == 0 || !device.has_port(number)) return std::nullopt;
  // As on a real switch, local ports are not in the order of InfiniBand ports.
  const bool is_reversed = device.is_switch() && !index.is_ib_port();
  return static_cast<PortNumber>(is_reversed ? device.node_info.num_ports + 1 - number : number);
}

std::size_t module_lane_count(const Device& device, PortNumber port) {
  const auto* saved = layer_of(device).saved<Module>(port);
  const std::size_t count =
      saved != nullptr ? std::max({saved->rx_dbm.size(), saved->tx_dbm.size(), saved->bias_ma.size()}) : 0;
  return count > 0 ? std::min<std::size_t>(count, 8) : Cages(device).lanes_per_port;
}

std::optional<Module> module_at(const Device& device, PortNumber port) {
  const PhysicalLayer& layer = layer_of(device);
  const auto* saved = layer.saved<Module>(port);
  if (layer.is_twin() && saved == nullptr) return std::nullopt;
  Module plugged = saved != nullptr ? saved_module(device, port, *saved) : made_up_module(device, port);
  const bool is_as_saved = saved != nullptr && !layer.topology->port({layer.node, port}).peer;
  if (!is_as_saved && !has_link(device.ports[port].info)) std::ranges::fill(plugged.rx_dbm, Module::least_dbm);
  if (const PortPhysics* record = record_of(device, port); record != nullptr && plugged.is_plugged()) {
    for (const ModuleSetting& setting : record->module_settings) apply_setting(setting, plugged);
  }
  return plugged;
}

std::optional<Module> module_in_cage_of(const Device& device, PortNumber port) {
  std::optional<Module> whole = module_at(device, port);
  if (!whole || !whole->cage) return std::nullopt;
  const std::vector<PortNumber> ports = ports_in(device, *whole->cage);
  if (ports.size() == 1 || !whole->is_plugged()) return whole;
  whole->rx_dbm = whole->tx_dbm = whole->bias_ma = {};
  for (const PortNumber each : ports) {
    const Module part = module_at(device, each).value_or(Module{});
    for (const auto lanes : {&Module::rx_dbm, &Module::tx_dbm, &Module::bias_ma}) {
      if ((part.*lanes).empty()) continue;
      Module::Lanes& all = (*whole).*lanes;
      all.resize(first_lane_of(device, each));
      all.insert(all.end(), (part.*lanes).begin(), (part.*lanes).end());
    }
    const PortPhysics* record = record_of(device, each);
    if (record == nullptr) continue;
    for (const ModuleSetting& setting : record->module_settings) {
      if (setting.what >= ModuleSetting::What::temperature) apply_setting(setting, *whole);
    }
  }
  return whole;
}

ModuleFlagsPage flags_page_of(const Device& device, PortNumber port) {
  const Module whole = module_in_cage_of(device, port).value_or(Module{});
  const auto levels = [](std::span<const std::optional<double>> values, readings::AlarmLimits limits) {
    unsigned high = 0;
    unsigned low = 0;
    for (std::size_t lane = 0; lane < std::min<std::size_t>(values.size(), 8); ++lane) {
      if (!values[lane] || !limits.is_known()) continue;
      high |= values[lane] > limits.high() ? 1U << lane : 0;
      low |= values[lane] < limits.low() ? 1U << lane : 0;
    }
    return ModuleFlagsPage::Levels{static_cast<std::uint8_t>(high), static_cast<std::uint8_t>(low)};
  };
  const auto nibble = [&](std::optional<double> value, readings::AlarmLimits limits) {
    const ModuleFlagsPage::Levels one = levels({&value, 1}, limits);
    return one.high_alarm + (2U * one.low_alarm);
  };
  const bool has_tx_fault = std::ranges::count(whole.flags, Module::Flag::tx_fault) > 0;
  return {.temperature_voltage = static_cast<std::uint8_t>(nibble(whole.celsius, whole.celsius_alarms) << 4U |
                                                           nibble(whole.volts, whole.volts_alarms)),
          .tx_fault = static_cast<std::uint8_t>(has_tx_fault ? 0xff : 0),
          .tx_power = levels(whole.tx_dbm, whole.tx_alarms),
          .bias = levels(whole.bias_ma, whole.bias_alarms),
          .rx_power = levels(whole.rx_dbm, whole.rx_alarms)};
}

RegisterStatus answer_module_register(const Device& device, const RegisterAccess& access) {
  if (access.id == Mcia::id) return answer_memory(device, access);
  if (access.id == Pmaos::id) {
    const std::uint8_t cage = access.request<Pmaos>().module_index;
    return access.reply(Pmaos{0, cage, Pmaos::enabled, plugged_into(device, cage) ? Pmaos::plugged : Pmaos::unplugged});
  }
  const auto local_port = LocalPortIndex::of(access.request<LocalPortIndex>().number());
  const auto port = port_at(device, local_port);
  if (!port) return RegisterStatus::bad_parameter;
  if (access.id == Plib::id) return access.reply(Plib{local_port, *port});
  const PhysicalLayer& layer = layer_of(device);
  if (layer.is_twin() && layer.saved<Module>(*port) == nullptr) {
    const bool was_unanswered = std::ranges::any_of(layer.topology->unread, [&](const model::Unread& unread) {
      return unread.topic == Module::topic && unread.at.node == layer.node;
    });
    return was_unanswered ? RegisterStatus::bad_parameter : RegisterStatus::unsupported_register;
  }
  return access.reply(lane_map(device, local_port, *port));
}

}  // namespace ibsh::sim
