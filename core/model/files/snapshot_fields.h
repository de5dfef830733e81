#pragma once

// The keys of a snapshot, declared once for writing and for reading: `field(KEY, MEMBER)` does either.

#include "model/forwarding.h"

namespace ibsh::model::snapshot {

constexpr std::string_view format_name = "ibsh-snapshot";
constexpr unsigned version = 2;
/// A row of a reading starts with a GUID, a port, a plane and a twin.
constexpr std::size_t key_size = 4;

template <class T, class Wanted>
concept Is = std::same_as<std::remove_const_t<T>, Wanted>;

/// Bytes from a device, which need not be UTF-8. All other text is printable.
template <class Text>
struct Raw {
  Text& text;
};

/// Bytes that are stored as a zlib stream, in hex.
template <class Bytes>
struct Deflated {
  Bytes& bytes;
};

/// A number that is left out where it is zero.
template <class Number>
struct Rare {
  Number& number;
};

void fields(Is<PortRef> auto& at, auto&& field) {
  field("node", at.node);
  field("port", at.port);
}

void fields(Is<Manager> auto& manager, auto&& field) {
  field("state", manager.state);
  field("priority", manager.priority);
}

void fields(Is<wire::VlArbEntry> auto& entry, auto&& field) {
  field("vl", entry.vl);
  field("weight", entry.weight);
}

void fields(Is<SlMap> auto& map, auto&& field) {
  field("in_ports", map.in_ports);
  field("vls", map.vls);
}

void fields(Is<Qos> auto& qos, auto&& field) {
  field("sl2vl", qos.sl2vl);
  field("vlarb_low", qos.low);
  field("vlarb_high", qos.high);
}

void fields(Is<Port> auto& port, auto&& field) {
  field("peer", port.peer);
  field("guid", port.guid);
  field("lid", port.lid);
  field("lmc", port.lmc);
  Rare<std::remove_reference_t<decltype((port.plane))>> plane{port.plane};
  field("plane", plane);
  field("width", port.rate.width);
  field("speed", port.rate.speed);
  field("port_info", port.info);
  field("sm", port.manager);
  field("pkeys", port.p_keys);
  field("qos", port.qos);
}

void fields(Is<LidRange> auto& range, auto&& field) {
  field("first", range.first);
  field("last", range.last);
}

void fields(Is<MftEntry> auto& entry, auto&& field) {
  field("mlid", entry.mlid);
  field("ports", entry.ports);
}

void fields(Is<RouteLevel> auto& route, auto&& field) {
  field("lid", route.lid);
  field("sl", route.sl);
}

void fields(Is<Forwarding> auto& tables, auto&& field) {
  Deflated<std::remove_reference_t<decltype((tables.lft))>> lft{tables.lft};
  field("lft", lft);
  field("mft", tables.mft);
  field("unknown", tables.unknown);
  field("sls", tables.levels);
}

void fields(Is<Node> auto& node, auto&& field) {
  Raw<std::remove_reference_t<decltype((node.description))>> description{node.description};
  field("guid", node.guid);
  field("description", description);
  field("type", node.type);
  field("system_guid", node.system_guid);
  field("vendor_id", node.vendor_id);
  field("device_id", node.device_id);
  field("pkey_capacity", node.p_key_capacity);
  field("route", node.route);
  field("forwarding", node.forwarding);
  field("ports", node.ports);
}

void fields(Is<Gap> auto& gap, auto&& field) {
  field("at", gap.at);
  field("kind", gap.kind);
  field("message", gap.what);
  field("disputed_guid", gap.disputed);
}

void fields(Is<Unread> auto& unread, auto&& field) {
  field("at", unread.at);
  field("topic", unread.topic);
  field("message", unread.why);
}

void fields(Is<Loss> auto& loss, auto&& field) {
  field("at", loss.at);
  field("lost", loss.lost);
  field("sent", loss.sent);
  field("whole_node", loss.is_whole_node);
}

/// All but `nodes` and `readings`, which are too large to take at once.
void fields(Is<Fabric> auto& fabric, auto&& field) {
  field("taken_at_ms", fabric.taken_at);
  field("topics", fabric.topics);
  field("origin", fabric.origin);
  field("gaps", fabric.gaps);
  field("unread", fabric.unread);
  field("losses", fabric.losses);
}

/// Codes that are stored by their names.
template <class T>
concept Named = std::is_enum_v<T> || std::same_as<T, wire::Width>;

/// Layouts that are stored as their bytes, in hex.
template <class T>
concept Packed = std::same_as<T, wire::PortInfo> || std::same_as<T, wire::Bytes<8>>;

}  // namespace ibsh::model::snapshot
