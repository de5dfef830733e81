#include "readings/module.h"

#include "readings/declare.h"
#include "readings/port_registers.h"

namespace ibsh::readings {
namespace {

using namespace wire;
using engine::Task;

[[noreturn]] void fail_module(Mcia::Status status) {
  switch (status) {
    case Mcia::Status::no_eeprom: fail(ErrorKind::status, "its module does not answer");
    case Mcia::Status::unsupported: fail(ErrorKind::status, "the device does not support its module");
    case Mcia::Status::i2c_error: fail(ErrorKind::status, "an I2C error occurred in reading its module");
    case Mcia::Status::disabled: fail(ErrorKind::status, "its module is disabled");
    default: fail(ErrorKind::status, "reading its module gave status {:#x}", static_cast<unsigned>(status));
  }
}

/// The module's lane for each of the port's.
std::vector<unsigned> module_lanes(const Pmlp& map, bool is_rx) {
  const bool is_separate = is_rx && (map.local_port.flags & Pmlp::separate_rx) != 0;
  std::vector<unsigned> lanes;
  for (const Pmlp::Lane& lane : std::span(map.lanes).first(std::min<std::size_t>(map.width, map.lanes.size())))
    lanes.push_back((is_separate ? lane.rx_lane : lane.tx_lane) & 0xfU);
  return lanes;
}

unsigned lane_mask(const Pmlp& map, bool is_rx) {
  unsigned mask = 0;
  for (const unsigned lane : module_lanes(map, is_rx)) mask |= 1U << lane;
  return mask;
}

Module on_lanes(Module whole, const Pmlp& map) {
  const auto narrow = [&](Module::Lanes& values, bool is_rx) {
    Module::Lanes own;
    for (const unsigned lane : module_lanes(map, is_rx))
      own.push_back(lane < values.size() ? values[lane] : std::nullopt);
    while (!own.empty() && !own.back()) own.pop_back();
    values = std::move(own);
  };
  narrow(whole.rx_dbm, true);
  narrow(whole.tx_dbm, false);
  narrow(whole.bias_ma, false);
  whole.cage = map.lanes.front().module_index;
  return whole;
}

/// The firmware's page of a module takes one MAD. Finding the port's lanes takes two more, and the module's memory,
/// which alone has the warning thresholds and the checksum, about eight.
class CableReader {
 public:
  explicit CableReader(Device& device) : device_(device) {}

  /// None if the device lacks the registers.
  Task<std::optional<Module>> read(PortNumber port) {
    const Detail detail = device_.access.detail;
    const auto page = co_await read_page<ModulePage>(device_, port);
    std::optional<Module> found = page ? decode_module(*page) : std::nullopt;
    if (found && detail.depth == Depth::glance && !detail.clears_flags && !is_near_a_limit(*found))
      co_return without_lanes(std::move(*found));
    const auto map = co_await read_lane_map(port);
    if (!map) co_return found && !is_near_a_limit(*found) ? std::optional(without_lanes(*found)) : std::nullopt;
    if (map->width == 0) co_return Module{};
    if (found) found = on_lanes(std::move(*found), *map);
    if (needs_memory(found, port)) {
      const std::optional<Module> whole = co_await read_memory(map->lanes.front());
      if (whole) found = on_lanes(*whole, *map);
    }
    // Copper sets flags that mean nothing.
    if (found && detail.clears_flags && found->medium == Module::Medium::optical) {
      const auto flags = co_await read_page<ModuleFlagsPage>(device_, port);
      if (flags && flags->faults != 0xff)
        found->flags = decode_flags(*flags, lane_mask(*map, true), lane_mask(*map, false));
    }
    co_return found;
  }

 private:
  struct Place {
    std::uint8_t slot;
    std::uint8_t module_index;
    auto operator<=>(const Place&) const = default;
  };

  /// It is not known which of them are this port's.
  static Module without_lanes(Module whole) {
    for (Module::Lanes* lanes : {&whole.rx_dbm, &whole.tx_dbm, &whole.bias_ma}) *lanes = Module::Lanes();
    return whole;
  }

  bool needs_memory(const std::optional<Module>& from_page, PortNumber port) const {
    if (!from_page || device_.access.detail.depth == Depth::full) return true;
    const auto& info = device_.node().ports[port].info;
    return is_near_a_limit(*from_page) && (!info || has_link(*info) || !is_dark(*from_page));
  }

  /// None if the device lacks the register.
  template <class Layout>
  Task<std::optional<Layout>> ask(Layout indexes) {
    if (lacks_register(device_, Layout::id)) co_return std::nullopt;
    const std::optional<Layout> reply = co_await device_.read(indexes);
    if (!reply) note_lack(device_, Layout::id);
    co_return reply;
  }

  Task<std::optional<Pmlp>> read_lane_map(PortNumber port) {
    if (lacks_register(device_, Pmlp::id)) co_return std::nullopt;
    const auto local_port = co_await local_port_of(device_, port);
    if (!local_port) co_return lacks_register(device_, Plib::id) ? std::nullopt : std::optional(Pmlp{});
    const auto map = co_await ask(Pmlp{LocalPortIndex::of(*local_port)});
    if (map && map->width > map->lanes.size()) fail(ErrorKind::status, "PMLP gave a number of lanes that cannot be");
    co_return map;
  }

  /// False if the cage is empty, or the device lacks MCIA.
  Task<bool> read_range(Place place, ModuleRange range, ModuleImage& image) {
    const std::size_t most =
        std::min(Mcia::safe_size, device_.access.registers->room(RegisterMethod::read) - offsetof(Mcia, data));
    for (std::size_t done = 0; done < range.size; done += most) {
      const Mcia request{.module_index = place.module_index,
                         .slot = place.slot,
                         .i2c_address = Mcia::module_address,
                         .page = range.page,
                         .offset = static_cast<std::uint16_t>(range.offset + done),
                         .size = static_cast<std::uint16_t>(std::min(most, range.size - done))};
      const auto answer = co_await ask(request);
      if (!answer || answer->status == Mcia::Status::absent) co_return false;
      if (answer->status != Mcia::Status::good) fail_module(answer->status);
      store(image.at(range), done, std::span(answer->data).first(request.size));
    }
    co_return true;
  }

  Task<std::optional<Module>> read_memory(Pmlp::Lane first) {
    const Place place{static_cast<std::uint8_t>(first.slot << 4U), first.module_index};
    if (modules_.contains(place)) co_return modules_.at(place);
    ModuleImage image;
    for (unsigned step = 0; step < module_steps; ++step) {
      const std::vector<ModuleRange> ranges = module_ranges(image, step);
      for (const ModuleRange range : ranges) {
        const bool is_present = co_await read_range(place, range, image);
        if (lacks_register(device_, Mcia::id)) co_return std::nullopt;
        if (!is_present) co_return modules_[place];
      }
    }
    modules_[place] = decode_module(image);
    co_return modules_.at(place);
  }

  Device& device_;
  std::map<Place, Module> modules_;
};

Task<> read_modules(Device& device) {
  CableReader reader(device);
  for (const PortNumber port : device.ports) {
    try {
      std::optional<Module> found = co_await reader.read(port);
      if (found) device.add(std::move(*found), port);
    } catch (const Error& error) {
      device.add_failure(error, port);
    }
  }
}

std::optional<std::pair<std::string, std::string>> module_change(const Module& was, const Module& is) {
  const auto text = [](const Module& plugged) {
    return fmt::format("{} {}", plugged.part.value_or("?"), plugged.serial.value_or("?"));
  };
  // A cable that has come or gone shows as a link that has.
  if (!was.is_plugged() || !is.is_plugged() || text(was) == text(is)) return std::nullopt;
  return std::pair(text(was), text(is));
}

model::Field alarms_field(std::string_view name, AlarmLimits Module::*member, std::string_view unit) {
  const auto get = [member](const void* row) {
    const AlarmLimits limits = static_cast<const Module*>(row)->*member;
    return limits.is_known() ? Value(List{limits.low(), limits.high()}) : Value();
  };
  const auto set = [member](void* row, const Value& value) {
    std::vector<double> limits;
    Codec::decode(value, limits);
    if (limits.empty()) return;
    if (limits.size() != 2) fail(ErrorKind::file, "expected a low and a high limit");
    static_cast<Module*>(row)->*member = {limits[0], limits[1]};
  };
  return {name, Role::detail, unit, "Its low and high alarm limits", get, set};
}

Declaration declare_module() {
  using Row = Module;
  return {
      of<Row>({
          .help = "The cable or transceiver in a port",
          .subject = Subject::port,
          .fields = {field("cage", &Row::cage, Role::detail, "The cage, from 0"),
                     derived<Row>("state", state_of, Role::state, "ok, empty, no_cage, or what is wrong"),
                     field("standard", &Row::standard, Role::identity, "SFF-8636 or CMIS"),
                     field("form", &Row::form, Role::identity, "The kind of plug"),
                     field("medium", &Row::medium, Role::identity, "optical, active_copper or passive_copper"),
                     field("vendor", &Row::vendor, Role::identity, "Who made it"),
                     field("part", &Row::part, Role::identity, "The part number"),
                     field("revision", &Row::revision, Role::identity, "The hardware's revision"),
                     field("serial", &Row::serial, Role::identity, "The serial number"),
                     field("length_m", &Row::metres, Role::detail, "A cable's length in metres"),
                     field("temperature", &Row::celsius, Role::gauge, "The module's temperature", "celsius"),
                     field("temperature_limit", &Row::celsius_limit, Role::gauge, "Its warning limit", "celsius"),
                     alarms_field("temperature_alarms", &Row::celsius_alarms, "celsius"),
                     field("voltage", &Row::volts, Role::gauge, "The module's supply", "volts"),
                     alarms_field("voltage_alarms", &Row::volts_alarms, "volts"),
                     field("rx_dbm", &Row::rx_dbm, Role::gauge, "The light received on each lane", "dbm"),
                     field("rx_dbm_limit", &Row::rx_dbm_limit, Role::detail, "The least that it wants", "dbm"),
                     alarms_field("rx_dbm_alarms", &Row::rx_alarms, "dbm"),
                     field("tx_dbm", &Row::tx_dbm, Role::gauge, "The light sent on each lane", "dbm"),
                     field("tx_dbm_limit", &Row::tx_dbm_limit, Role::detail, "The least that it should send", "dbm"),
                     alarms_field("tx_dbm_alarms", &Row::tx_alarms, "dbm"),
                     field("bias_ma", &Row::bias_ma, Role::gauge, "The current of each lane's laser, in mA"),
                     alarms_field("bias_ma_alarms", &Row::bias_alarms, ""),
                     field("checksum_ok", &Row::has_good_checksum, Role::detail, "Whether its identity is whole"),
                     field("fault", &Row::reports_fault, Role::detail, "Whether it says that it has failed"),
                     field("flags", &Row::flags, Role::detail, "The alarms that it had latched, if -flags read them")},
          .change = change("cable_swapped", "cable", module_change),
      }),
      Declaration::Via::registers, read_modules};
}

const Entry module_entry(declare_module);

}  // namespace
}  // namespace ibsh::readings
