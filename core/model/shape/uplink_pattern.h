#pragma once

#include "model/shape/shape.h"
#include "model/shape/sockets.h"
#include "model/shape/uplink_faults.h"
#include "model/shape/votes.h"

namespace ibsh::model {

/// The number of cables to each switch above.
using Spread = std::map<NodeId, std::size_t>;

/// What a switch is compared by.
struct Uplinked {
  Uplinked(const Fabric& fabric, const Shape& shape, NodeId node);

  NodeId id;
  Cables cables;
  Spread spread;
  PortNumber port_count;
  std::string stem;       ///< of its name
  std::string host_stem;  ///< the commonest among its hosts' names
};

/// How some switches that agree are cabled upwards, and what they serve.
class UplinkPattern {
 public:
  UplinkPattern(const Fabric& fabric, const Shape& shape, const std::vector<const Uplinked*>& models);
  /// What a clear majority of `group` has on each port, though none of them may have it all.
  static UplinkPattern by_ports(const Fabric& fabric, const Shape& shape, const std::vector<const Uplinked*>& group);

  std::size_t uplinks() const { return uplinks_; }
  std::size_t downlinks() const { return downlinks_; }
  const Spread& spread() const { return spread_; }
  const wire::Rate& rate() const { return rate_; }
  bool is_even() const;

  /// The cables of the pattern that `other` lacks, and those that it has beyond the pattern.
  Spread shortfall(const Uplinked& other) const;
  Spread surplus(const Uplinked& other) const;

  /// Whether `other` is the same model, and it and its hosts are named as these are.
  bool is_of_its_kind(const Uplinked& other) const;
  /// Whether `other` would be one of these but for a fault. A storage leaf or a part-filled one is thinner by design.
  bool is_damaged_copy(const Uplinked& other) const;
  /// Whether most of its uplinks are on the pattern's ports.
  bool shares_ports_with(const Uplinked& other) const;
  /// Whether it has most of the pattern's cables, port for port, and no other.
  bool covers(const Uplinked& other) const;
  /// Whether its vacant ports are scattered, as failures leave them. One who fits fewer cables starts at the first port
  /// to the first spine.
  bool has_holes(const Uplinked& other) const;
  /// Whether it has as many uplinks for each cable down as the pattern has.
  bool is_in_proportion(const Uplinked& other) const;

  /// Where its shortfall belongs. A cable is left out if no port is vacant for it.
  std::vector<MissingUplink> place_shortfall(const Uplinked& other, const Sockets& sockets) const;

 private:
  bool serves_unit_of(const Uplinked& other) const;
  bool is_same_switch(const Uplinked& other) const;
  std::size_t agreeing_ports(const Uplinked& other) const;
  bool is_sized_for_its_hosts(const Uplinked& other, std::size_t lacking, bool has_enough) const;
  bool is_thinner_by_design(const Uplinked& other, std::size_t lacking) const;
  bool is_less_even(const Uplinked& other) const;
  static std::vector<PortNumber> parent_ports(const Uplinked& other, NodeId parent, const Sockets& sockets);

  const Fabric& fabric_;
  const Shape& shape_;
  Spread spread_;
  std::size_t uplinks_;
  std::size_t downlinks_ = 0;
  wire::Rate rate_;
  std::map<PortNumber, NodeId> parent_at_;  ///< where most of them agree
  Votes<PortNumber> port_counts_;
  Votes<std::string> stems_;
  Votes<std::string> host_stems_;
  std::map<std::size_t, std::size_t> downlinks_in_unit_;
};

std::size_t cables_in(const Spread& spread);

}  // namespace ibsh::model
