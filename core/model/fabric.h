#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/ids.h"
#include "wire/link_rate.h"

namespace ibsh::model {

/// A node's place in its Fabric.
using NodeId = std::uint32_t;

struct PortRef {
  NodeId node = 0;
  PortNumber port = 0;
  auto operator<=>(const PortRef&) const = default;
};

/// Whatever was not read is absent.
struct Port {
  std::optional<PortRef> peer;
  std::optional<Guid> guid;  ///< end ports only: those of adapters and routers, and port 0 of a switch
  std::optional<Lid> lid;    ///< end ports only
  std::uint8_t lmc = 0;
  wire::Rate rate;
  std::optional<wire::PortInfo> info;  ///< as read, but for its M_Key
};

struct Node {
  Guid guid;
  Guid system_guid;
  wire::NodeType type = wire::NodeType::ca;
  std::optional<std::uint32_t> vendor_id;
  std::optional<std::uint16_t> device_id;
  std::optional<std::string> description;  ///< the device's bytes
  std::string name;                        ///< printable: see NodeNames
  std::vector<Port> ports;                 ///< by number, so there is always a port 0
  std::optional<DirectedRoute> route;      ///< how a sweep reached it

  bool is_switch() const { return type == wire::NodeType::switch_node; }
  PortNumber port_count() const { return static_cast<PortNumber>(ports.size() - 1); }
  /// The port whose LID and capabilities apply to port `number`.
  const Port& end_port(PortNumber number) const { return ports[is_switch() ? 0 : number]; }
  /// The ports with a link, whether or not its other end answered.
  std::vector<PortNumber> linked_ports() const;
};

struct Link {
  PortRef a;
  PortRef b;
};

/// Something that a sweep could not read or could not believe.
struct Gap {
  PortRef at;
  std::string what;
  std::optional<Guid> disputed;  ///< a GUID that more than one node may have
};

struct Fabric {
  std::vector<Node> nodes;
  PortRef origin;         ///< the local port
  std::vector<Gap> gaps;  ///< if there are any, the rest is partial

  Port& port(PortRef at) { return nodes[at.node].ports[at.port]; }
  const Port& port(PortRef at) const { return nodes[at.node].ports[at.port]; }
  void connect(PortRef a, PortRef b);

  /// Switches first, then by name, with numbers in names in numeric order.
  std::vector<NodeId> nodes_in_order() const;
  /// Each cable once, in the order of `nodes_in_order`.
  std::vector<Link> links() const;

  /// The route by which an SMP enters an adapter at this very port, if there is one; else the route to its node.
  std::optional<DirectedRoute> route_to(PortRef at) const;

  bool is_disputed(Guid guid) const;

  /// "leaf2/5"
  std::string label(PortRef at) const;
};

/// The rate of a cable, from whichever end tells it.
wire::Rate rate_of(const Fabric& fabric, const Link& link);
/// The lower state of a cable's ends; unknown unless both were read.
std::optional<wire::PortState> state_of(const Fabric& fabric, const Link& link);

}  // namespace ibsh::model
