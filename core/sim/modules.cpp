#include "sim/modules.h"

#include <fmt/core.h>

#include <cmath>

#include "base/text.h"
#include "wire/module_image.h"
#include "wire/module_registers.h"

namespace ibsh::sim {
namespace {

using namespace wire;

constexpr double usual_dbm = -1.5;
constexpr double low_warning_dbm = -10;
constexpr std::uint16_t quantum_chip = 0x24d;
constexpr std::uint16_t quantum2_chip = 0x257;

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

/// As on a real switch, local ports are not in the order of InfiniBand ports. This turns either into the other.
std::optional<unsigned> counterpart(const Device& device, unsigned port) {
  if (port == 0 || !device.has_port(port)) return std::nullopt;
  return device.is_switch() ? device.node_info.num_ports + 1 - port : port;
}

Pmlp lane_map(const Device& device, LocalPortIndex local_port, unsigned port) {
  const Cages cages(device);
  Pmlp map{local_port, static_cast<std::uint8_t>(cages.lanes_per_port)};
  for (unsigned lane = 0; lane < map.width; ++lane) {
    map.lanes[lane].module_index = static_cast<std::uint8_t>((port - 1) / cages.ports_per_cage);
    map.lanes[lane].tx_lane = static_cast<std::uint8_t>(((port - 1) % cages.ports_per_cage * map.width) + lane);
  }
  return map;
}

void put_word(ModuleImage& image, ModuleRange range, double value, std::size_t index = 0) {
  store(image.at(range), 2 * index, bytes_of(Be16(static_cast<std::uint16_t>(std::lround(value)))));
}

double light(double dbm) { return std::pow(10, dbm / 10) * ModuleMap::steps_per_milliwatt; }

void describe(ModuleImage& image, const ModuleMap& map, bool is_optical, const std::string& serial) {
  const bool is_cmis = &map == &cmis::map;
  const auto put_text = [&](ModuleRange range, std::string_view text) {
    std::ranges::fill(image.at(range), ' ');
    store(image.at(range), 0, bytes_in(text));
  };
  image.byte(ModuleMap::head) = is_cmis ? cmis::osfp : sff8636::qsfp28;
  if (!is_cmis) image.byte(sff8636::connector) = sff8636::no_connector;
  put_text(map.vendor, "ibsh simulator");
  put_text(map.part, is_optical ? "SIM-AOC-10M" : "SIM-DAC-2M");
  put_text(map.revision, "A1");
  put_text(map.serial, serial);
  image.byte(map.length) = static_cast<std::uint8_t>((is_cmis ? 0x40U : 0U) | (is_optical ? 10U : 2U));
  if (is_optical) {
    image.byte(map.measures_tx.byte) = map.measures_tx.mask | cmis::measures_rx.mask;
    put_word(image, map.temperature, 41.5 * ModuleMap::steps_per_degree);
    put_word(image, map.temperature_warning, 70 * ModuleMap::steps_per_degree);
    put_word(image, map.low_rx_warning, light(low_warning_dbm));
  } else {
    image.byte(map.is_flat.byte) = map.is_flat.mask;
    image.byte(map.technology) = static_cast<std::uint8_t>(ModuleMap::first_copper << (is_cmis ? 0U : 4U));
  }
  image.byte_after(map.checked) = image.sum_of(map.checked);
}

/// None for an empty cage. Cables of HDR and up are optical, as is any whose light level was set.
std::optional<ModuleImage> module_in(const Device& device, unsigned cage) {
  const Cages cages(device);
  const ModuleMap& map = cages.is_osfp ? cmis::map : sff8636::map;
  const auto& planted = device.board.environment.received_dbm;
  ModuleImage image;
  bool is_present = false;
  bool is_optical = false;
  for (unsigned place = 0; place < cages.ports_per_cage; ++place) {
    const unsigned number = (cage * cages.ports_per_cage) + place + 1;
    if (!device.has_port(number) || !has_link(device.ports[number].info)) continue;
    const auto level = planted.find(static_cast<PortNumber>(number));
    is_present = true;
    is_optical |= level != planted.end() || rank(device.ports[number].cable_speed) >= rank(hdr);
    for (unsigned lane = place * cages.lanes_per_port; lane < (place + 1) * cages.lanes_per_port; ++lane) {
      put_word(image, map.rx_power, light(level != planted.end() ? level->second : usual_dbm), lane);
      put_word(image, map.tx_power, light(0), lane);
    }
  }
  if (!is_present) return std::nullopt;
  describe(image, map, is_optical, fmt::format("SIM{:06X}M{:02}", device.node_info.node_guid & all_ones(24), cage));
  return image;
}

RegisterStatus answer_memory(const Device& device, const RegisterAccess& access) {
  auto request = access.request<Mcia>();
  const std::size_t end = std::size_t{request.offset} + request.size;
  if (request.size > Mcia::safe_size || offsetof(Mcia, data) + request.size > access.bytes.size() ||
      end > (request.offset < 128 ? 128U : 256U) || request.i2c_address != Mcia::module_address) {
    return RegisterStatus::bad_parameter;
  }
  auto image = module_in(device, request.module_index);
  request.status = image ? Mcia::Status::good : Mcia::Status::absent;
  const ModuleRange range{request.page, static_cast<std::uint8_t>(request.offset),
                          static_cast<std::uint8_t>(request.size)};
  if (image) store(request.data, 0, image->at(range));
  return access.reply(request);
}

}  // namespace

RegisterStatus answer_module_register(const Device& device, const RegisterAccess& access) {
  if (access.id == Mcia::id) return answer_memory(device, access);
  const auto local_port = LocalPortIndex::of(access.request<LocalPortIndex>().number());
  const auto port = counterpart(device, local_port.number());
  if (!port) return RegisterStatus::bad_parameter;
  if (access.id == Plib::id) return access.reply(Plib{local_port, static_cast<std::uint8_t>(*port)});
  return access.reply(lane_map(device, local_port, *port));
}

}  // namespace ibsh::sim
