#pragma once

// What a full reading of a fabric adds to its topology.

#include <chrono>
#include <map>
#include <string>
#include <vector>

#include "base/firmware_version.h"
#include "wire/pma_attributes.h"
#include "wire/smp_fields.h"

namespace ibsh::model {

using Timestamp = std::chrono::sys_time<std::chrono::milliseconds>;

/// What a reading may cover. `ports` is PortInfo, which every sweep reads and no topology file has.
enum class Topic : std::uint8_t { ports, losses, managers, counters, p_keys, firmware, temperature, qos };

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

struct Qos {
  /// By input port; an adapter has only one, at 0. Each has a VL per SL, packed as on the wire.
  std::map<PortNumber, wire::Bytes<8>> sl2vl;
  /// The low table, then the high one.
  std::optional<std::vector<wire::VlArbEntry>> arbitration;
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
