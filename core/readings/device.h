#pragma once

#include <any>
#include <map>

#include "mgmt/identity.h"
#include "model/samples.h"
#include "readings/detail.h"
#include "readings/memory.h"

namespace ibsh::readings {

/// What one pass has learnt of a kind of adapter, which goes by its PSID and firmware.
struct Board {
  bool is_asked = false;
  engine::Latch answered;
  std::uint64_t sensor_map = 0;  ///< 0 if the adapter that was asked did not tell
};
using Boards = std::map<std::pair<std::string, std::string>, Board>;

/// What all the readings of one pass share about one node.
struct Access {
  engine::Engine& engine;
  model::Fabric& fabric;
  model::NodeId id;
  /// The LID that certainly leads to this port's node, or else fails with the reason.
  const std::function<Lid(model::PortRef)>& lid_of;
  model::Timestamp epoch;  ///< the time of day at which the engine's clock read zero
  Detail detail;

  mgmt::Identity identity;                        ///< empty unless the device told it
  std::optional<mgmt::RegisterClient> registers;  ///< for readings that go by registers
  std::optional<Error> silence;                   ///< once it has fallen silent, it is asked for no further register
  std::any shared;                                ///< what one reading has learnt for the next, such as a map of ports
  std::optional<wire::PmaCapabilities> pma;       ///< once it has told them
  Boards* boards = nullptr;                       ///< null if each device is to be asked everything
  bool is_brief = false;                          ///< counters take one MAD a port, even if that leaves out the traffic
};

/// A node, as the code of one reading sees it. A subject that gets neither a row nor a failure lacks the reading.
class Device {
 public:
  Device(Access& shared_access, model::Samples& samples, std::vector<PortNumber> asked_ports)
      : access(shared_access), ports(std::move(asked_ports)), samples_(samples) {}

  Access& access;
  const std::vector<PortNumber> ports;  ///< those to read; just 0 for a reading of the node or its parts
  std::set<PortNumber> skipped;         ///< those that it chose not to ask about

  const model::Node& node() const { return access.fabric.nodes[access.id]; }
  model::Timestamp now() const {
    return access.epoch + std::chrono::round<std::chrono::milliseconds>(access.engine.now());
  }

  template <class Row>
  void add(Row row, PortNumber port = 0) {
    static_cast<model::SamplesOf<Row>&>(samples_).add(access.fabric.key({access.id, port}), std::move(row));
  }
  /// Notes that something could not be read. Port 0 stands for the whole node.
  void add_failure(const Error& error, PortNumber port = 0);

  /// The reply to a read of this register. Fails if the device is silent, or was so before.
  template <class Layout>
  engine::Task<mgmt::RegisterReply> ask(const Layout& indexes, std::size_t size = sizeof(Layout)) {
    return await_reply(access.registers->access(wire::RegisterMethod::read, indexes, size), Layout::name);
  }

  /// The register; none if the device lacks it. Fails if it is refused for another reason, or not answered.
  template <class Layout>
  engine::Task<std::optional<Layout>> read(Layout indexes) {
    const mgmt::RegisterReply reply = co_await ask(indexes);
    if (reply.is_unsupported()) co_return std::nullopt;
    reply.require(Layout::name);
    co_return reply.as<Layout>();
  }

 private:
  engine::Task<mgmt::RegisterReply> await_reply(engine::Task<mgmt::RegisterReply> request, std::string_view name);

  model::Samples& samples_;
};

/// The text in a field of a register, printable and without its padding.
std::string text_of_field(std::span<const std::uint8_t> field);

}  // namespace ibsh::readings
