#pragma once

#include "model/fabric.h"

namespace ibsh::routing {

/// A switch's place in its SwitchGraph.
using SwitchIndex = std::uint32_t;
constexpr SwitchIndex no_switch = ~SwitchIndex{0};

/// A switch port as a way out, numbered through all switches.
using Channel = std::uint32_t;

/// Whether data can leave by a port.
enum class Passage : std::uint8_t { open, dead, unknown };

/// Dead without a link, or with one that is not Active. Unknown if the port or what is behind it did not answer.
Passage passage_at(const model::Fabric& fabric, model::PortRef at);

struct Exit {
  SwitchIndex next = no_switch;  ///< the switch across the cable, whatever the link's state
  PortNumber arrival = 0;        ///< the port at the other end
  Passage passage = Passage::dead;
  bool is_to_end_port = false;
};

/// An adapter's or router's port on a switch, or a switch's own port 0. A port with planes is one for each switch
/// that they lead to.
struct EndPort {
  model::PortRef at;
  std::uint16_t first_lid = 0;
  std::uint16_t lid_count = 0;  ///< 0 if it has no LID
  SwitchIndex home = no_switch;
  PortNumber home_port = 0;
  bool is_host = false;  ///< neither a switch nor the SHARP aggregation node in one
  bool is_live = false;  ///< it has a LID, and data can cross its link
  bool has_planes = false;

  bool is_cabled() const { return home_port != 0; }
};

/// The switches of a fabric in flat arrays, for work that visits every table entry. They are in the order of
/// `nodes_in_order`, so that no result depends on the order of a sweep. The fabric must outlive it.
class SwitchGraph {
 public:
  explicit SwitchGraph(const model::Fabric& fabric);

  const model::Fabric& fabric() const { return fabric_; }
  SwitchIndex size() const { return static_cast<SwitchIndex>(ids_.size()); }
  model::NodeId id(SwitchIndex index) const { return ids_[index]; }
  const model::Node& node(SwitchIndex index) const { return fabric_.nodes[ids_[index]]; }
  SwitchIndex index_of(model::NodeId id) const { return indexes_[id]; }

  Channel channel_count() const { return first_channels_.back(); }
  Channel channel(SwitchIndex index, PortNumber port) const { return first_channels_[index] + port; }
  model::PortRef port_of(Channel channel) const;
  const Exit& exit_at(Channel channel) const { return exits_[channel]; }
  /// By port number.
  std::span<const Exit> exits(SwitchIndex index) const {
    return {&exits_[first_channels_[index]], first_channels_[index + 1] - first_channels_[index]};
  }

  /// By home, and there by port.
  const std::vector<EndPort>& end_ports() const { return end_ports_; }
  std::uint32_t live_hosts(SwitchIndex index) const { return live_hosts_[index]; }
  /// Whether these chips serve different planes. No job's traffic passes from one to the other.
  bool are_apart(SwitchIndex a, SwitchIndex b) const {
    return planes_[a] != planes_[b] && planes_[a] != 0 && planes_[b] != 0;
  }

 private:
  void add_end_port(model::PortRef at, SwitchIndex home, PortNumber home_port);

  const model::Fabric& fabric_;
  std::vector<model::NodeId> ids_;
  std::vector<SwitchIndex> indexes_;
  std::vector<Channel> first_channels_{0};
  std::vector<Exit> exits_;
  std::vector<EndPort> end_ports_;
  std::vector<std::uint32_t> live_hosts_;
  std::vector<std::uint8_t> planes_;
};

}  // namespace ibsh::routing
