#pragma once

// What a full reading of a fabric adds to its topology.

#include <chrono>
#include <string>
#include <vector>

#include "base/firmware_version.h"
#include "wire/pma_attributes.h"
#include "wire/smp_fields.h"

namespace ibsh::model {

using Timestamp = std::chrono::sys_time<std::chrono::milliseconds>;

/// What a reading may cover. `ports` is PortInfo, which every sweep reads and no topology file has.
enum class Topic : std::uint8_t {
  ports,
  losses,
  managers,
  counters,
  p_keys,
  firmware,
  temperature,
  qos,
  routes,
  multicast
};

std::string to_string(Topic topic);

struct CounterValue {
  std::uint64_t count = 0;  ///< data in bytes
  bool saturated = false;   ///< it has stuck at its maximum, so `count` means "at least"
  bool operator==(const CounterValue&) const = default;
};

/// In the order of `wire::counters()`; absent where the device lacks one or it was not read.
using CounterValues = std::array<std::optional<CounterValue>, wire::counter_count>;

struct Counters {
  CounterValues values;
  Timestamp read_at;
};

/// The SM on an end port, from its SMInfo.
struct Manager {
  wire::SmState state = wire::SmState::not_active;
  std::uint8_t priority = 0;
};

/// An output port's SL2VL table for these input ports; an adapter's is for port 0.
struct SlMap {
  std::vector<PortNumber> in_ports;
  wire::Bytes<8> vls{};  ///< packed as on the wire
};

using Arbitration = std::optional<std::vector<wire::VlArbEntry>>;

struct Qos {
  std::vector<SlMap> sl2vl;
  Arbitration low;
  Arbitration high;
};

struct Firmware {
  std::string psid;  ///< printable
  FirmwareVersion version;
  bool operator==(const Firmware&) const = default;
};

struct Temperature {
  std::string sensor;  ///< printable
  double celsius = 0;
  std::optional<double> limit;  ///< the device's own threshold
};

}  // namespace ibsh::model
