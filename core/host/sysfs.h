#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/ids.h"
#include "wire/link_rate.h"

namespace ibsh::host {

/// A port's folders of counters.
constexpr std::array<std::string_view, 3> counter_groups{"counters", "counters_ext", "hw_counters"};

/// By the kernel's names, in the kernel's units. One whose file gave no number is listed without a value.
using Counters = std::map<std::string, std::optional<std::uint64_t>>;

/// Whatever was not read is absent, and all text is printable.
struct Port {
  PortNumber number = 0;
  std::optional<wire::PortState> state;
  std::optional<wire::PhysState> phys_state;
  std::optional<double> gigabits_per_second;
  wire::Rate rate;
  std::optional<std::string> link_layer;
  std::optional<Lid> lid;
  std::array<Counters, counter_groups.size()> counters;
};

struct Device {
  std::string name;
  std::optional<Guid> guid;
  std::optional<std::string> board_id;
  std::optional<std::string> firmware;
  std::optional<std::string> type;
  std::vector<Port> ports;
};

struct Host {
  std::vector<Device> devices;
  std::vector<std::string> failures;  ///< files that are there, but could not be read or understood
};

/// Reads the devices in `root`, which stands for /, /sys or /sys/class/infiniband. Fails if there is none.
Host read_sysfs(const std::string& root);

}  // namespace ibsh::host
