#pragma once

#include <chrono>
#include <map>

#include "model/fabric.h"
#include "sim/board.h"
#include "sim/unknowns.h"
#include "wire/adaptive_routing.h"
#include "wire/pma_attributes.h"
#include "wire/pma_details.h"

namespace ibsh::sim {

struct DevicePort {
  Guid guid;
  wire::PortInfo info{};
  wire::MlnxExtPortInfo mellanox{};
  /// The best that the cable carries.
  wire::Width cable_width = wire::width_4x;
  wire::Speed cable_speed = wire::sdr;
  bool is_pulled = false;
  std::array<std::uint64_t, wire::counter_count> counters{};  ///< data in units of four bytes
  std::array<std::uint16_t, wire::detail_counters.size()> details{};
};

/// What happens to the MADs addressed to one device, or to all.
struct Faults {
  bool silent = false;
  unsigned drop_percent = 0;
  std::chrono::microseconds delay{0};
  std::chrono::microseconds hop_delay{0};  ///< for each link that the request crosses
  std::chrono::microseconds jitter{0};     ///< a further random delay, which reorders replies
  unsigned busy_replies = 0;
  std::optional<Trigger> lost_request;
  std::optional<Trigger> lost_reply;
  std::optional<Trigger> lost_power;
};

/// A simulated switch, adapter or router.
struct Device {
  /// A table block's attribute, port and place.
  using BlockId = std::tuple<std::uint16_t, PortNumber, std::uint32_t>;

  wire::NodeInfo node_info{};
  wire::NodeDescription description{};
  wire::SwitchInfo switch_info{};
  std::optional<wire::ArInfo> adaptive_routing;
  std::vector<DevicePort> ports;                    ///< by number
  std::vector<PortNumber> lft;                      ///< by LID
  std::map<BlockId, wire::SmpData> written_blocks;  ///< the others have their power-on content
  wire::PmaCapabilities pma;
  bool has_error_details = true;
  Board board;
  bool is_powered = true;
  Faults faults;
  Unknowns unknowns;

  bool is_switch() const { return wire::type_of(node_info) == wire::NodeType::switch_node; }
  bool has_port(unsigned number) const { return number < ports.size() && (number > 0 || is_switch()); }
  /// The port whose LID, key and capabilities apply to port `number`.
  PortNumber end_port(PortNumber number) const { return is_switch() ? 0 : number; }
};

/// The device for a node of a topology, as it is at power-on: every link is down.
Device make_device(const model::Fabric& topology, model::NodeId id);

/// Where PortInfo keeps one group of speeds. FDR10 is in MlnxExtPortInfo.
struct SpeedFields {
  wire::Speed::Field field;
  wire::Bits<wire::PortInfo> supported;
  wire::Bits<wire::PortInfo> enabled;
  wire::Bits<wire::PortInfo> active;
};

constexpr std::array<SpeedFields, 3> speed_fields{{
    {wire::Speed::Field::base, wire::port_info::speed_supported, wire::port_info::speed_enabled,
     wire::port_info::speed_active},
    {wire::Speed::Field::extended, wire::port_info::speed_ext_supported, wire::port_info::speed_ext_enabled,
     wire::port_info::speed_ext_active},
    {wire::Speed::Field::extended2, wire::port_info::speed_ext2_supported, wire::port_info::speed_ext2_enabled,
     wire::port_info::speed_ext2_active},
}};

}  // namespace ibsh::sim
