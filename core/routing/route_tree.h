#pragma once

#include "model/forwarding.h"
#include "routing/switch_graph.h"

namespace ibsh::routing {

/// What a switch does with a packet.
enum class Fate : std::uint8_t { onward, delivered, missing, dead_port, wrong_target, loop, unknown };

/// "ok", "route_missing", "route_dead_port", "route_wrong_target", "route_loop" or "unknown".
std::string to_string(Fate fate);

/// The live end ports that share no LID with another, by rising LID.
std::vector<EndPort> destinations_in(const SwitchGraph& graph);

/// The routes from every switch to one LID. A switch forwards by destination alone, so they merge into trees, and one
/// visit to each switch settles the route from every source. The chips of other planes have no senders here, since
/// each plane of a port is a destination of its own.
class RouteTree {
 public:
  struct Stop {
    Channel exit = 0;              ///< of port 0, if `port` is none that the switch has
    SwitchIndex next = no_switch;  ///< none unless `fate` is `onward`
    SwitchIndex end = no_switch;   ///< where the route from here ends; a loop ends at one of its switches
    std::uint32_t hops = 0;        ///< to there
    std::uint32_t hosts = 0;       ///< whose routes pass through here
    PortNumber port = 0;
    Fate fate = Fate::unknown;
  };

  explicit RouteTree(const SwitchGraph& graph);
  void grow(const EndPort& to, std::uint16_t lid);

  const Stop& operator[](SwitchIndex index) const { return stops_[index]; }
  Fate fate_from(SwitchIndex index) const { return stops_[stops_[index].end].fate; }
  bool is_all_delivered() const { return is_all_delivered_; }
  /// The hosts on a switch itself that send to this LID.
  std::uint32_t senders_at(SwitchIndex index) const {
    if (graph_.are_apart(index, to_.home)) return 0;
    return graph_.live_hosts(index) - (index == to_.home && to_.is_host ? 1 : 0);
  }
  /// Each switch comes after the one that it forwards to.
  std::span<const SwitchIndex> order() const { return order_; }

 private:
  struct Table {
    std::span<const PortNumber> lft;
    const model::Forwarding* partial;  ///< null if all of it is known
  };

  Stop first_step(SwitchIndex index, std::uint16_t lid) const;
  void follow(SwitchIndex start);

  const SwitchGraph& graph_;
  std::vector<Table> tables_;
  EndPort to_;
  std::vector<Stop> stops_;
  std::vector<SwitchIndex> order_;
  std::vector<SwitchIndex> trail_;
  bool is_all_delivered_ = true;
};

}  // namespace ibsh::routing
