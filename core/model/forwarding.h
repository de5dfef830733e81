#pragma once

#include "model/fabric.h"

namespace ibsh::model {

/// A switch's out ports, indexed by LID; `wire::no_route` for none, as for every LID past its end.
using Lft = std::vector<PortNumber>;

struct LidRange {
  std::uint16_t first = 0;
  std::uint16_t last = 0;
  bool operator==(const LidRange&) const = default;
};

constexpr LidRange unicast_lids{0, Lid::last_unicast};
constexpr LidRange multicast_lids{Lid::first_multicast, Lid::permissive - 1};

struct MftEntry {
  std::uint16_t mlid = 0;
  std::vector<PortNumber> ports;  ///< rising, and never empty
  bool operator==(const MftEntry&) const = default;
};

/// The SL that the SA gives the route from a switch's first host to a LID.
struct RouteLevel {
  std::uint16_t lid = 0;
  std::uint8_t sl = 0;
};

inline constexpr Topic route_levels_topic{"route_sls"};

/// A switch's forwarding tables, as far as they are known.
struct Forwarding {
  Lft lft;
  std::vector<MftEntry> mft;                                    ///< by rising MLID
  std::vector<LidRange> unknown{unicast_lids, multicast_lids};  ///< rising and apart; the tables are empty there
  std::optional<std::vector<RouteLevel>> levels;  ///< by rising LID; read only where a credit loop turns on them

  bool knows(std::uint16_t lid) const;
  bool knows_all(LidRange range) const;
  void mark_known(LidRange range);

  PortNumber out_port(std::uint16_t lid) const { return lid < lft.size() ? lft[lid] : wire::no_route; }
  std::optional<unsigned> level_of(std::uint16_t lid) const;
  std::span<const PortNumber> out_ports(std::uint16_t mlid) const;
  void add_out_port(std::uint16_t mlid, PortNumber port);
};

/// Of a node without tables, nothing is known.
const Forwarding& tables_of(const Node& node);

/// The MLIDs that any switch forwards.
std::set<std::uint16_t> groups_in(const Fabric& fabric);
/// The end ports to which the switches deliver a group's packets.
std::vector<PortRef> members_of(const Fabric& fabric, std::uint16_t mlid);

}  // namespace ibsh::model
