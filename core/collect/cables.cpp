#include "collect/cables.h"

#include "wire/module_registers.h"

namespace ibsh::collect {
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
  explicit CableReader(const mgmt::RegisterClient& registers) : registers_(registers) {}

  bool is_unsupported() const { return is_unsupported_; }

  Task<> read(Cable& cable, bool is_switch) {
    std::optional<unsigned> local_port = cable.port;
    if (is_switch) local_port = co_await find_local_port(cable.port);
    if (!local_port) co_return;
    const mgmt::RegisterReply reply = co_await ask(Pmlp{LocalPortIndex::of(*local_port)});
    reply.require(Pmlp::name);
    const auto map = reply.as<Pmlp>();
    if (map.width == 0) co_return;
    const Pmlp::Lane first = map.lanes.front();
    cable.cage = first.module_index;
    const Place place{static_cast<std::uint8_t>(first.slot << 4U), first.module_index};
    if (!modules_.contains(place)) {
      std::optional<Module> found = co_await read_module(place);
      modules_[place] = std::move(found);
    }
    if (modules_[place]) cable.plugged = on_lanes(*modules_[place], map);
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
    mgmt::RegisterReply reply = co_await registers_.access(RegisterMethod::read, indexes);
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
    const std::size_t most = std::min(Mcia::safe_size, registers_.room(RegisterMethod::read) - offsetof(Mcia, data));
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

  mgmt::RegisterClient registers_;
  std::optional<Error> dead_end_;
  bool is_unsupported_ = false;
  std::map<unsigned, unsigned> local_ports_;  ///< by InfiniBand port
  unsigned next_local_port_ = 1;
  std::optional<mgmt::RegisterReply> refusal_;  ///< one that may have hidden a port
  std::map<Place, std::optional<Module>> modules_;
};

}  // namespace

Task<std::vector<Cable>> read_cables(mgmt::RegisterClient registers, bool is_switch, std::vector<PortNumber> ports) {
  CableReader reader(registers);
  std::vector<Cable> cables;
  for (const PortNumber port : ports) {
    Cable& cable = cables.emplace_back();
    cable.port = port;
    try {
      co_await reader.read(cable, is_switch);
    } catch (const Error& error) {
      cable.failure = error;
    }
  }
  if (reader.is_unsupported()) cables.clear();
  co_return cables;
}

}  // namespace ibsh::collect
