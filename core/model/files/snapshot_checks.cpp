#include "model/files/snapshot_checks.h"

#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "model/forwarding.h"

namespace ibsh::model::snapshot {
namespace {

void require(bool holds, std::string_view complaint) {
  if (!holds) fail(ErrorKind::file, "{}", complaint);
}

void require_exists(const Fabric& fabric, PortRef at, std::string_view subject) {
  if (at.node < fabric.nodes.size() && at.port < fabric.nodes[at.node].ports.size()) return;
  fail(ErrorKind::file, "{} refers to port {} of node {}, which is not in the file", subject, at.port, at.node);
}

void require_sound_port(const Fabric& fabric, PortRef at) {
  const Port& port = fabric.port(at);
  require(port.lmc <= wire::port_info::lmc.mask(), "its lmc is above 7");
  require(!port.manager || port.manager->priority <= wire::sm_info::priority.mask(), "its SM's priority is above 15");
  require(!port.info || port.info->m_key == 0, "its port_info holds an M_Key");
  require(!port.p_keys || port.p_keys->size() <= all_ones(16), "it has more P_Keys than there can be");
  if (!port.peer) return;
  require(at.port != 0, "port 0 has no cable, so no peer");
  require_exists(fabric, *port.peer, "its peer");
  require(fabric.port(*port.peer).peer == at, "its peer does not lead back to it");
}

void require_sound_tables(const Node& node) {
  require(node.is_switch() || !node.forwarding, "it has forwarding tables, but is no switch");
  const Forwarding& tables = tables_of(node);
  int last = -1;
  for (const LidRange range : tables.unknown) {
    require(std::cmp_greater(range.first, last) && range.last >= range.first,
            "its unknown LIDs are not in rising order");
    last = range.last;
  }
  last = Lid::last_unicast;
  for (const MftEntry& entry : tables.mft) {
    require(std::cmp_greater(entry.mlid, last) && entry.mlid != Lid::permissive,
            "its mft does not hold MLIDs in rising order");
    require(!entry.ports.empty() && std::ranges::adjacent_find(entry.ports, std::greater_equal()) == entry.ports.end(),
            "its mft does not hold ports in rising order");
    require(entry.ports.back() < node.ports.size(), "its mft has a port that it lacks");
    last = entry.mlid;
  }
}

void require_sound_node(const Fabric& fabric, NodeId id) {
  const Node& node = fabric.nodes[id];
  require(node.type >= wire::NodeType::ca && node.type <= wire::NodeType::router, "its type is unknown");
  require(node.vendor_id.value_or(0) <= wire::node_info::vendor_id.mask(), "its vendor_id has more than 24 bits");
  require(node.ports.size() > (node.is_switch() ? 0 : 1), "it has no ports");
  require_sound_tables(node);
  for (std::size_t number = 0; number < node.ports.size(); ++number)
    within(fmt::format("ports: {}", number), [&] {
      require_sound_port(fabric, {id, static_cast<PortNumber>(number)});
    });
}

}  // namespace

void require_consistent(const Fabric& fabric) {
  require(!fabric.nodes.empty(), "it has no nodes");
  for (NodeId id = 0; id < fabric.nodes.size(); ++id)
    within(fmt::format("nodes: {}", id), [&] { require_sound_node(fabric, id); });
  require_exists(fabric, fabric.origin, "the origin");
  require(fabric.nodes[fabric.origin.node].is_switch() == (fabric.origin.port == 0), "the origin is no end port");
  for (const Gap& gap : fabric.gaps) require_exists(fabric, gap.at, "a gap");
  for (const Unread& unread : fabric.unread) require_exists(fabric, unread.at, "an entry of `unread`");
  for (const Loss& loss : fabric.losses) {
    require_exists(fabric, loss.at, "a loss");
    require(loss.sent > 0 && loss.lost <= loss.sent, "a loss counts more probes lost than sent, or none sent");
  }
}

}  // namespace ibsh::model::snapshot
