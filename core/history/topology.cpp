#include "history/topology.h"

#include <fmt/ranges.h>

#include <charconv>

#include "base/render.h"
#include "base/text.h"
#include "history/json_rows.h"
#include "history/states.h"
#include "model/names.h"
#include "model/planes.h"

namespace ibsh::history {
namespace {

using model::Fabric;
using model::NodeId;
using model::PortRef;

constexpr std::string_view node_rows = "node";
constexpr std::string_view port_rows = "port";

const List& node_layout() {
  static const List names{"type", "ports", "description", "system_guid", "vendor_id", "device_id", "pkey_capacity"};
  return names;
}

const List& port_layout() {
  static const List names{"peer",  "guid",      "lid",      "lmc",         "width", "speed_field",
                          "speed", "port_info", "sm_state", "sm_priority", "gap",   "gap_message"};
  return names;
}

template <class T, class Part>
Value part_of(const std::optional<T>& maybe, Part part) {
  return maybe ? Value(static_cast<std::uint64_t>((*maybe).*part)) : Value();
}

Value description_of(const model::Node& node) {
  return node.description ? Value(printable(*node.description)) : Value();
}

List node_row(const model::Node& node) {
  return {static_cast<unsigned>(node.type),
          node.port_count(),
          description_of(node),
          node.system_guid,
          node.vendor_id,
          node.device_id,
          node.p_key_capacity};
}

List port_row(Store& store, const Fabric& fabric, PortRef at, const model::Gap* gap) {
  const model::Port& port = fabric.port(at);
  auto info = port.info;
  // It tells only by which way the sweep came.
  if (info) info->local_port_num = 0;
  return {port.peer ? Value(static_cast<std::uint64_t>(store.id_of(fabric.key(*port.peer)))) : Value(),
          port.guid,
          port.lid,
          port.lmc,
          part_of(port.rate.width, &wire::Width::code),
          part_of(port.rate.speed, &wire::Speed::field),
          part_of(port.rate.speed, &wire::Speed::code),
          info ? Value(fmt::format("{:02x}", fmt::join(wire::bytes_of(*info), ""))) : Value(),
          part_of(port.manager, &model::Manager::state),
          part_of(port.manager, &model::Manager::priority),
          gap != nullptr ? Value(static_cast<unsigned>(gap->kind)) : Value(),
          gap != nullptr ? Value(gap->what) : Value()};
}

using RowTexts = std::map<std::pair<std::string_view, PortKey>, std::string>;

RowTexts texts_of(Store& store, const Fabric& fabric) {
  std::map<PortRef, const model::Gap*> gaps;
  for (const model::Gap& gap : fabric.gaps) gaps.emplace(gap.at, &gap);
  RowTexts texts;
  for (NodeId id = 0; id < fabric.nodes.size(); ++id) {
    texts[{node_rows, fabric.key({id})}] = '[' + render_json_line(node_row(fabric.nodes[id])) + ']';
    for (std::size_t number = 0; number < fabric.nodes[id].ports.size(); ++number) {
      const PortRef at{id, static_cast<PortNumber>(number)};
      const List row = port_row(store, fabric, at, gaps.contains(at) ? gaps[at] : nullptr);
      texts[{port_rows, fabric.key(at)}] = '[' + render_json_line(row) + ']';
    }
  }
  return texts;
}

void save_name(const Store& store, const model::Node& node) {
  const auto description = node.description ? std::optional(printable(*node.description)) : std::nullopt;
  // While a host boots, its adapters have their factory's description again.
  store.database().change(
      "INSERT INTO nodes VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT (guid, twin) DO UPDATE SET type = ?3, "
      "ports = max(ports, ?4), device_id = ?5, description = CASE WHEN ?7 THEN ?6 ELSE coalesce(description, ?6) END",
      to_string(node.guid), node.twin, static_cast<unsigned>(node.type), node.port_count(), node.device_id, description,
      description && !model::is_factory_description(*description));
}

std::optional<std::string> text_in(const Value& value) {
  return value.as<std::string>() != nullptr ? std::optional(printable(*value.as<std::string>())) : std::nullopt;
}

std::optional<Guid> guid_in(const Value& value) { return try_parse_guid(text_in(value).value_or("")); }

std::optional<wire::PortInfo> port_info_in(const Value& value) {
  const auto* hex = value.as<std::string>();
  if (hex == nullptr || hex->size() != 2 * sizeof(wire::PortInfo)) return std::nullopt;
  wire::Bytes<sizeof(wire::PortInfo)> bytes{};
  for (std::size_t i = 0; i < bytes.size(); ++i) std::from_chars(&(*hex)[2 * i], &(*hex)[2 * i] + 2, bytes[i], 16);
  return wire::recast<wire::PortInfo>(bytes);
}

/// Null for a node that has gone.
const List* only_row(const Store& store, const List& rows, const List& layout) {
  if (rows.empty()) return nullptr;
  const List* row = rows.front().as<List>();
  if (row == nullptr || row->size() < layout.size()) store.database().fail_damaged("a row has the wrong length");
  return row;
}

model::Node node_from(const PortKey& key, const List& row) {
  model::Node node{.guid = key.node,
                   .system_guid = guid_in(row[3]).value_or(Guid{}),
                   .type = static_cast<wire::NodeType>(number_in<std::uint8_t>(row[0]).value_or(1)),
                   .vendor_id = number_in<std::uint32_t>(row[4]),
                   .device_id = number_in<std::uint16_t>(row[5]),
                   .p_key_capacity = number_in<std::uint16_t>(row[6]),
                   .description = text_in(row[2]),
                   .twin = key.twin};
  node.ports.resize(number_in<PortNumber>(row[1]).value_or(0) + 1U);
  return node;
}

void fill_port(Fabric& fabric, PortRef at, const List& row) {
  const auto byte = [&](std::size_t place) { return number_in<std::uint8_t>(row[place]); };
  model::Port& port = fabric.port(at);
  port.guid = guid_in(row[1]);
  port.lid = assigned_lid(number_in<std::uint16_t>(row[2]).value_or(0));
  port.lmc = byte(3).value_or(0) & 7U;
  if (byte(4)) port.rate.width = wire::Width{*byte(4)};
  if (byte(5) && byte(6)) port.rate.speed = wire::Speed{static_cast<wire::Speed::Field>(*byte(5) & 3U), *byte(6)};
  port.info = port_info_in(row[7]);
  if (byte(8)) port.manager = {static_cast<wire::SmState>(*byte(8)), byte(9).value_or(0)};
  if (!byte(10)) return;
  const auto kind = static_cast<model::Gap::Kind>(*byte(10));
  const auto disputed = kind == model::Gap::Kind::twin ? std::optional(fabric.nodes[at.node].guid) : std::nullopt;
  fabric.gaps.push_back({at, text_in(row[11]).value_or(""), disputed, kind});
}

Guid last_system_guid(const Store& store, const PortKey& node) {
  Statement saved = store.database().query(
      "SELECT value FROM states WHERE reading = ? AND port = ? AND value != '[]' ORDER BY round DESC LIMIT 1",
      node_rows, store.find_id(node));
  const List rows = saved.next() ? list_in(store.database(), saved.text(0)) : List();
  const List* row = only_row(store, rows, node_layout());
  return row != nullptr ? node_from(node, *row).system_guid : Guid{};
}

/// Only where each end names the other.
void lay_cables(Fabric& fabric, const PortFinder& finder, const Cables& cables) {
  for (const auto& [key, peer] : cables) {
    const auto back = key <= peer ? cables.find(peer) : cables.end();
    if (back == cables.end() || back->second != key) continue;
    const auto a = finder.find(key);
    const auto b = finder.find(peer);
    if (a && b) fabric.connect(*a, *b);
  }
}

}  // namespace

void save_topology(Store& store, std::int64_t round, const State& before, const State& after) {
  // Neighbours get neighbouring ids, and ports without a link come last, so that blocks of samples are full.
  for (NodeId id = 0; id < after.fabric.nodes.size(); ++id) {
    for (const PortNumber number : after.fabric.nodes[id].linked_ports()) store.id_of(after.fabric.key({id, number}));
  }
  save_layout(store, node_rows, round, node_layout());
  save_layout(store, port_rows, round, port_layout());
  const RowTexts was = texts_of(store, before.fabric);
  const RowTexts is = texts_of(store, after.fabric);
  const PortFinder finder(after.fabric);
  StateWriter writer(store, round);
  for (const auto& [subject, text] : is) {
    if (const auto old = was.find(subject); old != was.end() && old->second == text) continue;
    writer.add(subject.first, subject.second, text);
    if (subject.first == node_rows) save_name(store, after.fabric.nodes[finder.find(subject.second)->node]);
  }
  for (const auto& [subject, text] : was) {
    if (subject.first == node_rows && !is.contains(subject)) writer.add(node_rows, subject.second, "[]");
  }
  Statement insert(store.database(), "INSERT INTO cables VALUES (?, ?, ?)");
  for (const auto& [key, peer] : after.cables) {
    if (const auto old = before.cables.find(key); old == before.cables.end() || old->second != peer)
      insert.with(store.id_of(key), round, store.id_of(peer)).next();
  }
}

Fabric topology_at(const Store& store, const Round& round, std::span<const Event> undone) {
  std::map<PortKey, std::int64_t> earlier;
  for (const Event& event : undone) {
    for (const PortKey& key : {*event.at, *event.peer, node_of(*event.at), node_of(*event.peer)})
      earlier.try_emplace(key, event.round - 1);
  }
  const auto visit_all = [&](std::string_view reading, const List& layout, const auto& visit) {
    visit_states(store, reading, round.id, [&](const PortKey& key, std::int64_t /*saved_in*/, const List& rows) {
      const auto found = earlier.find(key);
      const bool is_undone = found != earlier.end() && (key.port != 0 || (reading == node_rows && rows.empty()));
      const List old_rows = is_undone ? state_of(store, reading, key, found->second) : List();
      if (const List* row = only_row(store, is_undone ? old_rows : rows, layout)) visit(key, *row);
    });
  };
  Fabric fabric;
  visit_all(node_rows, node_layout(),
            [&](const PortKey& key, const List& row) { fabric.nodes.push_back(node_from(key, row)); });
  const PortFinder finder(fabric);
  Cables cables;
  visit_all(port_rows, port_layout(), [&](const PortKey& key, const List& row) {
    const auto at = finder.find(key);
    if (!at) return;
    fabric.port(*at).plane = key.plane;
    fill_port(fabric, *at, row);
    if (const auto peer = number_in<PortId>(row[0])) cables.emplace(key, store.key_of(*peer));
  });
  lay_cables(fabric, finder, cables);
  const auto origin = finder.find(round.origin);
  if (!origin) store.database().fail_damaged("a round lacks the port that it was taken from");
  fabric.origin = *origin;
  fabric.taken_at = round.time;
  fabric.topics = {model::Topic::ports, model::Topic::managers};
  std::ranges::stable_sort(fabric.gaps, {}, &model::Gap::at);
  return fabric;
}

Cables cables_at(const Store& store, std::int64_t round) {
  Cables cables;
  for (Statement row =
           store.database().query("SELECT port, peer, max(round) FROM cables WHERE round <= ? GROUP BY port", round);
       row.next();)
    cables.emplace(store.key_of(row.integer(0)), store.key_of(row.integer(1)));
  return cables;
}

Fabric atlas_at(const Store& store, std::int64_t round) {
  Fabric atlas;
  for (Statement row = store.database().query("SELECT guid, twin, type, ports, device_id, description FROM nodes");
       row.next();) {
    model::Node node{.guid = try_parse_guid(row.text(0)).value_or(Guid{}),
                     .type = static_cast<wire::NodeType>(row.integer(2)),
                     .twin = static_cast<std::uint16_t>(row.integer(1))};
    node.ports.resize(static_cast<PortNumber>(row.integer(3)) + 1U);
    if (!row.is_null(4)) node.device_id = static_cast<std::uint16_t>(row.integer(4));
    if (!row.is_null(5)) node.description = row.text(5);
    atlas.nodes.push_back(std::move(node));
  }
  const PortFinder finder(atlas);
  for (const PortKey& key : store.keys()) {
    if (const auto at = key.plane != 0 ? finder.find(key) : std::nullopt) atlas.port(*at).plane = key.plane;
  }
  // It tells which chips are one switch.
  for (NodeId id = 0; id < atlas.nodes.size(); ++id) {
    if (plane_of_chip(atlas.nodes[id]) != 0) atlas.nodes[id].system_guid = last_system_guid(store, atlas.key({id}));
  }
  lay_cables(atlas, finder, cables_at(store, round));
  return atlas;
}

bool is_same_fabric(const Store& store, const Fabric& fabric) {
  std::set<Guid> known;
  std::size_t known_switches = 0;
  for (Statement row = store.database().query("SELECT guid, type FROM nodes WHERE twin = 0"); row.next();) {
    known.insert(try_parse_guid(row.text(0)).value_or(Guid{}));
    known_switches += row.integer(1) == static_cast<int>(wire::NodeType::switch_node) ? 1U : 0U;
  }
  // Hosts with two ports can be on two fabrics, so the switches decide, unless there is just one to be replaced.
  const auto switches = static_cast<std::size_t>(std::ranges::count_if(fabric.nodes, &model::Node::is_switch));
  const bool goes_by_switches = std::min(switches, known_switches) > 0 && std::max(switches, known_switches) > 1;
  const auto shared = static_cast<std::size_t>(std::ranges::count_if(fabric.nodes, [&](const model::Node& node) {
    return known.contains(node.guid) && (node.is_switch() || !goes_by_switches);
  }));
  return 2 * shared >=
         (goes_by_switches ? std::min(switches, known_switches) : std::min(fabric.nodes.size(), known.size()));
}

}  // namespace ibsh::history
