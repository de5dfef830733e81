#include "base/error.h"
#include "base/text.h"
#include "model/files/table_file.h"
#include "model/files/table_parser.h"
#include "model/lid_owners.h"

namespace ibsh::model {
namespace {

bool is_table(Topic topic) { return topic == Topic::routes || topic == Topic::multicast; }

/// Whether the tables show that `lid` is one more LID of this end port.
bool is_further_lid(const TableFile& file, const Fabric& fabric, PortRef at, std::uint16_t lid) {
  const Port& port = fabric.port(at);
  if (const auto named = file.lid_owners.find(lid); named != file.lid_owners.end()) return named->second == port.guid;
  const auto home = at.port == 0 ? at : port.peer;
  const auto tables = home ? file.switches.find(fabric.nodes[home->node].guid) : file.switches.end();
  return tables != file.switches.end() && tables->second.tables.out_port(lid) == home->port;
}

/// `ibnetdiscover -p` and subnet.lst give a port's first LID only. The tables tell how many follow it.
void learn_lmcs(const TableFile& file, Fabric& fabric) {
  constexpr unsigned highest_lmc = 7;
  const LidOwners owners(fabric);
  for (NodeId id = 0; id < fabric.nodes.size(); ++id) {
    for (std::size_t number = 0; number < fabric.nodes[id].ports.size(); ++number) {
      const PortRef at{id, static_cast<PortNumber>(number)};
      Port& port = fabric.port(at);
      if (!port.lid || port.lmc != 0 || port.info) continue;
      const unsigned base = port.lid->value;
      auto lid = port.lid->value;
      while (lid < base + (1U << highest_lmc) && (lid == base || owners.of(Lid{lid}).empty()) &&
             is_further_lid(file, fabric, at, lid))
        ++lid;
      while (base % (2U << port.lmc) == 0 && base + (2U << port.lmc) <= lid) ++port.lmc;
    }
  }
}

/// Tables from before the LIDs changed would seem wrong everywhere. Returns the LIDs that the fabric has.
std::vector<std::uint16_t> require_same_lids(const TableFile& file, const Fabric& fabric) {
  std::map<Guid, std::pair<Lid, Lid>> ranges;
  std::vector<std::uint16_t> lids;
  for (const Node& node : fabric.nodes) {
    for (const Port& port : node.ports) {
      if (!port.lid) continue;
      const auto range = lid_range(*port.lid, port.lmc);
      if (port.guid && !fabric.is_disputed(node.guid)) ranges[*port.guid] = range;
      for (unsigned lid = range.first.value; lid <= range.second.value; ++lid)
        lids.push_back(static_cast<std::uint16_t>(lid));
    }
  }
  if (lids.empty()) fail(ErrorKind::file, "the fabric has no LIDs to follow its routes by");
  for (const auto& [lid, guid] : file.lid_owners) {
    const auto range = ranges.find(guid);
    if (range == ranges.end() || (lid >= range->second.first.value && lid <= range->second.second.value)) continue;
    fail(ErrorKind::file, "it has port {} at LID {}, but the fabric has it at LID {}: they are of different times",
         to_string(guid), lid, range->second.first.value);
  }
  return lids;
}

/// What keeps a switch's table from being of use, if anything.
std::string fault_of(const TableFile::Switch& entry, Topic topic, std::span<const std::uint16_t> lids) {
  const auto knows = [&](std::uint16_t lid) { return entry.tables.knows(lid); };
  if (topic == Topic::routes ? std::ranges::all_of(lids, knows) : entry.tables.knows_all(multicast_lids)) return "";
  const auto listed = entry.listed.find(topic);
  if (listed == entry.listed.end()) return "is missing";
  return listed->second.empty() ? "does not cover all LIDs" : listed->second;
}

void apply(TableFile& file, const std::string& name, Fabric& fabric, Monitor& monitor) {
  Topics topics;
  for (const auto& entry : file.switches) {
    for (const auto& table : entry.second.listed) topics.insert(table.first);
  }
  if (topics.empty()) fail(ErrorKind::file, "it has no table from ibroute, dump_fts, OpenSM or `ib routes dump`");
  learn_lmcs(file, fabric);
  const std::vector<std::uint16_t> lids = require_same_lids(file, fabric);
  std::erase_if(fabric.topics, is_table);
  std::erase_if(fabric.unread, [](const Unread& unread) { return is_table(unread.topic); });
  fabric.topics.insert(topics.begin(), topics.end());
  const std::size_t listed = file.switches.size();
  for (NodeId id = 0; id < fabric.nodes.size(); ++id) {
    Node& node = fabric.nodes[id];
    if (!node.is_switch()) continue;
    auto found = file.switches.extract(node.guid);
    TableFile::Switch entry = found ? std::move(found.mapped()) : TableFile::Switch();
    if (file.omits_empty_mfts && !entry.listed.contains(Topic::multicast)) entry.tables.mark_known(multicast_lids);
    for (const MftEntry& group : entry.tables.mft) {
      if (group.ports.back() > node.port_count())
        fail(ErrorKind::file, "MLID {:#x} has port {}, which {} lacks", group.mlid, group.ports.back(), node.name);
    }
    for (const Topic topic : topics) {
      const std::string fault = fault_of(entry, topic, lids);
      if (fault.empty()) continue;
      fabric.unread.push_back(
          {{id, 0},
           topic,
           fmt::format("its {} table in {} {}", topic == Topic::routes ? "unicast" : "multicast", name, fault)});
    }
    node.forwarding = std::make_shared<Forwarding>(std::move(entry.tables));
  }
  if (file.switches.empty()) return;
  const std::string stranger = to_string(file.switches.begin()->first);
  if (file.switches.size() == listed)
    fail(ErrorKind::file, "none of its switches, such as {}, is in the fabric", stranger);
  monitor.warn(
      fmt::format("{}: the fabric lacks {} of its switches, such as {}", name, file.switches.size(), stranger));
}

}  // namespace

void read_table_file(const std::string& path, Fabric& fabric, Monitor& monitor) {
  TableFile file = parse_table_file(path);
  within(printable(path), [&] { apply(file, printable(path), fabric, monitor); });
}

}  // namespace ibsh::model
