#include "readings/module.h"

#include "readings/declare.h"
#include "wire/module_registers.h"

namespace ibsh::readings {
namespace {

using namespace wire;
using engine::Task;

/// Local ports have holes, and nothing tells their number. Quantum-2 has 128, and later chips have more.
constexpr unsigned most_local_ports = 260;

[[noreturn]] void fail_module(Mcia::Status status) {
  switch (status) {
    case Mcia::Status::no_eeprom: fail(ErrorKind::status, "its module does not answer");
    case Mcia::Status::unsupported: fail(ErrorKind::status, "the device does not support its module");
    case Mcia::Status::i2c_error: fail(ErrorKind::status, "an I2C error occurred in reading its module");
    case Mcia::Status::disabled: fail(ErrorKind::status, "its module is disabled");
    default: fail(ErrorKind::status, "reading its module gave status {:#x}", static_cast<unsigned>(status));
  }
}

Module on_lanes(const Module& whole, const Pmlp& map) {
  Module part = whole;
  part.rx_dbm = part.tx_dbm = {};
  const auto take = [](Module::Light& into, const Module::Light& from, unsigned lane) {
    if (lane < from.size() && from[lane]) into.push_back(from[lane]);
  };
  const bool has_separate_rx = (map.local_port.flags & Pmlp::separate_rx) != 0;
  for (const Pmlp::Lane& lane : std::span(map.lanes).first(std::min<std::size_t>(map.width, map.lanes.size()))) {
    take(part.rx_dbm, whole.rx_dbm, (has_separate_rx ? lane.rx_lane : lane.tx_lane) & 0xfU);
    take(part.tx_dbm, whole.tx_dbm, lane.tx_lane & 0xfU);
  }
  return part;
}

class CableReader {
 public:
  explicit CableReader(Device& device) : device_(device) {}

  bool is_unsupported() const { return is_unsupported_; }

  Task<Module> read(PortNumber port) {
    std::optional<unsigned> local_port = port;
    if (device_.node().is_switch()) local_port = co_await find_local_port(port);
    if (!local_port) co_return Module{};
    const mgmt::RegisterReply reply = co_await ask(Pmlp{LocalPortIndex::of(*local_port)});
    reply.require(Pmlp::name);
    const auto map = reply.as<Pmlp>();
    if (map.width == 0) co_return Module{};
    const Pmlp::Lane first = map.lanes.front();
    const Place place{static_cast<std::uint8_t>(first.slot << 4U), first.module_index};
    if (!modules_.contains(place)) {
      std::optional<Module> found = co_await read_module(place);
      modules_[place] = std::move(found);
    }
    Module own = on_lanes(modules_[place].value_or(Module{}), map);
    own.cage = first.module_index;
    co_return own;
  }

 private:
  struct Place {
    std::uint8_t slot;
    std::uint8_t module_index;
    auto operator<=>(const Place&) const = default;
  };

  /// Fails unless the device answers, and has the register.
  template <class Layout>
  Task<mgmt::RegisterReply> ask(Layout indexes) {
    if (dead_end_) throw Error(*dead_end_);
    mgmt::RegisterReply reply = co_await device_.ask(indexes);
    is_unsupported_ = reply.is_unsupported();
    if (reply.is_in_doubt() || is_unsupported_) {
      dead_end_ = Error(reply.mad.error_kind(), reply.mad.describe(Layout::name));
      reply.require(Layout::name);
    }
    co_return reply;
  }

  /// PLIB maps only the other way, so local ports are tried in turn.
  Task<std::optional<unsigned>> find_local_port(PortNumber port) {
    for (; !local_ports_.contains(port) && next_local_port_ <= most_local_ports; ++next_local_port_) {
      const mgmt::RegisterReply reply = co_await ask(Plib{LocalPortIndex::of(next_local_port_)});
      if (reply.ok()) local_ports_.try_emplace(reply.as<Plib>().ib_port(), next_local_port_);
      if (!reply.ok() && (reply.status != RegisterStatus::bad_parameter || local_ports_.empty())) refusal_ = reply;
      if (reply.ok() && refusal_ && refusal_->status == RegisterStatus::bad_parameter) refusal_.reset();
    }
    if (local_ports_.contains(port)) co_return local_ports_[port];
    if (refusal_) refusal_->require(Plib::name);
    co_return std::nullopt;
  }

  /// False if the cage is empty.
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
      const mgmt::RegisterReply reply = co_await ask(request);
      reply.require(Mcia::name);
      const auto answer = reply.as<Mcia>();
      if (answer.status == Mcia::Status::absent) co_return false;
      if (answer.status != Mcia::Status::good) fail_module(answer.status);
      store(image.at(range), done, std::span(answer.data).first(request.size));
    }
    co_return true;
  }

  Task<std::optional<Module>> read_module(Place place) {
    ModuleImage image;
    for (unsigned step = 0; step < module_steps; ++step) {
      const std::vector<ModuleRange> ranges = module_ranges(image, step);
      for (const ModuleRange range : ranges) {
        const bool is_present = co_await read_range(place, range, image);
        if (!is_present) co_return std::nullopt;
      }
    }
    co_return decode_module(image);
  }

  Device& device_;
  std::optional<Error> dead_end_;
  bool is_unsupported_ = false;
  std::map<unsigned, unsigned> local_ports_;  ///< by InfiniBand port
  unsigned next_local_port_ = 1;
  std::optional<mgmt::RegisterReply> refusal_;  ///< one that may have hidden a port
  std::map<Place, std::optional<Module>> modules_;
};

Task<> read_modules(Device& device) {
  CableReader reader(device);
  for (const PortNumber port : device.ports) {
    try {
      Module found = co_await reader.read(port);
      device.add(std::move(found), port);
    } catch (const Error& error) {
      if (reader.is_unsupported()) co_return;
      device.add_failure(error, port);
    }
  }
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
                     field("medium", &Row::medium, Role::identity, "optical, active_copper or passive_copper"),
                     field("vendor", &Row::vendor, Role::identity, "Who made it"),
                     field("part", &Row::part, Role::identity, "The part number"),
                     field("revision", &Row::revision, Role::identity, "The hardware's revision"),
                     field("serial", &Row::serial, Role::identity, "The serial number"),
                     field("length_m", &Row::metres, Role::detail, "A cable's length in metres"),
                     field("temperature", &Row::celsius, Role::gauge, "The module's temperature", "celsius"),
                     field("temperature_limit", &Row::celsius_limit, Role::gauge, "Its own limit", "celsius"),
                     field("rx_dbm", &Row::rx_dbm, Role::gauge, "The light received on each lane", "dbm"),
                     field("rx_dbm_limit", &Row::rx_dbm_limit, Role::detail, "The least that it wants", "dbm"),
                     field("tx_dbm", &Row::tx_dbm, Role::gauge, "The light sent on each lane", "dbm"),
                     field("tx_dbm_limit", &Row::tx_dbm_limit, Role::detail, "The least that it should send", "dbm"),
                     field("checksum_ok", &Row::has_good_checksum, Role::detail, "Whether its identity is whole"),
                     field("fault", &Row::reports_fault, Role::detail, "Whether it says that it has failed")},
      }),
      Declaration::Via::registers, read_modules};
}

const Entry module_entry(declare_module);

}  // namespace
}  // namespace ibsh::readings
