#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/ids.h"
#include "model/settings.h"
#include "model/topic.h"
#include "wire/link_rate.h"

namespace ibsh::model {

/// A node's place in its Fabric.
using NodeId = std::uint32_t;

struct PortRef {
  NodeId node = 0;
  PortNumber port = 0;
  auto operator<=>(const PortRef&) const = default;
};

/// A port, or with number 0 a node, in terms that stay the same from sweep to sweep.
struct PortKey {
  Guid node;
  std::uint16_t twin = 0;
  PortNumber port = 0;
  std::uint8_t plane = 0;
  auto operator<=>(const PortKey&) const = default;
};

/// Whatever was not read is absent.
struct Port {
  std::optional<PortRef> peer;
  std::optional<Guid> guid;  ///< end ports only: those of adapters and routers, and port 0 of a switch
  std::optional<Lid> lid;    ///< end ports only
  std::uint8_t lmc = 0;
  std::uint8_t plane = 0;  ///< from 1, where one cable has several
  wire::Rate rate;
  std::optional<wire::PortInfo> info;  ///< as read, but for its M_Key
  std::optional<Manager> manager;
  std::optional<std::vector<std::uint16_t>> p_keys;  ///< the table, without the empty entries at its end
  std::shared_ptr<const Qos> qos;
};

struct Forwarding;
class Samples;

struct Node {
  Guid guid;
  Guid system_guid;
  wire::NodeType type = wire::NodeType::ca;
  std::optional<std::uint32_t> vendor_id;
  std::optional<std::uint16_t> device_id;
  std::optional<std::uint16_t> p_key_capacity;   ///< of each end port
  std::optional<std::string> description;        ///< the device's bytes
  std::string name;                              ///< printable: see NodeNames
  std::vector<Port> ports;                       ///< by number, so there is always a port 0
  std::optional<DirectedRoute> route;            ///< how a sweep reached it
  std::shared_ptr<const Forwarding> forwarding;  ///< a switch's tables: see forwarding.h
  std::uint16_t twin = 0;                        ///< how many earlier nodes have its GUID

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
  enum class Kind : std::uint8_t {
    unread,   ///< something about this port or its node
    silent,   ///< the node behind this port
    changed,  ///< the link, during the sweep
    twin,     ///< this port's node has the GUID of another; both are in the fabric
  };

  PortRef at;
  std::string what;
  std::optional<Guid> disputed;  ///< a GUID that more than one node may have
  Kind kind = Kind::unread;
};

std::string to_string(Gap::Kind kind);

/// A failure to read more than the topology. It hides no node and no link.
struct Unread {
  PortRef at;
  Topic topic;
  std::string why;
  ErrorKind kind = ErrorKind::status;  ///< not kept in snapshots
};

/// Probes that were lost on their way in by this port, though the way up to its cable lost none.
struct Loss {
  PortRef at;
  std::uint32_t lost = 0;
  std::uint32_t sent = 0;
  bool is_whole_node = false;  ///< its other ways in lose them too
};

struct Fabric {
  std::vector<Node> nodes;
  PortRef origin;         ///< the local port
  std::vector<Gap> gaps;  ///< if there are any, the rest is partial
  Topics topics;          ///< what the reading tried to cover; nothing, in a topology file
  std::map<Topic, std::shared_ptr<const Samples>> readings;  ///< see samples.h
  std::vector<Unread> unread;
  std::vector<Loss> losses;
  std::optional<Timestamp> taken_at;
  std::vector<DirectedRoute> doubtful_routes;  ///< on which a request was lost; not kept in snapshots

  Port& port(PortRef at) { return nodes[at.node].ports[at.port]; }
  const Port& port(PortRef at) const { return nodes[at.node].ports[at.port]; }
  PortKey key(PortRef at) const { return {nodes[at.node].guid, nodes[at.node].twin, at.port, port(at).plane}; }
  void connect(PortRef a, PortRef b);
  /// Sets each node's `twin`, so that no two ports have one key.
  void number_twins();

  /// Switches first, then by name, with numbers in names in numeric order.
  std::vector<NodeId> nodes_in_order() const;
  /// Each cable once, in the order of `nodes_in_order`.
  std::vector<Link> links() const;

  /// The route by which an SMP enters an adapter at this very port, if there is one; else the route to its node.
  std::optional<DirectedRoute> route_to(PortRef at) const;

  /// False if a LID cannot lead to this port, because it or the local one is an adapter's and is not Active.
  bool is_routable(PortRef at) const;
  bool is_disputed(Guid guid) const;
  /// Whether this is an end port whose PortInfo says that an SM runs on it.
  bool claims_sm(PortRef at) const;

  /// "leaf2/5"
  std::string label(PortRef at) const;
};

/// The rate of a cable, from whichever end tells it.
wire::Rate rate_of(const Fabric& fabric, const Link& link);
/// The lower state of a cable's ends; unknown unless both were read.
std::optional<wire::PortState> state_of(const Fabric& fabric, const Link& link);

}  // namespace ibsh::model
