#include "model/snapshot_checks.h"

#include "base/error.h"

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

void require_sound_node(const Fabric& fabric, NodeId id) {
  const Node& node = fabric.nodes[id];
  require(node.type >= wire::NodeType::ca && node.type <= wire::NodeType::router, "its type is unknown");
  require(node.vendor_id.value_or(0) <= wire::node_info::vendor_id.mask(), "its vendor_id has more than 24 bits");
  require(node.ports.size() > (node.is_switch() ? 0 : 1), "it has no ports");
  for (std::size_t number = 0; number < node.ports.size(); ++number)
    within(fmt::format("ports: {}", number), [&] {
      require_sound_port(fabric, {id, static_cast<PortNumber>(number)});
    });
}

}  // namespace

void require_plausible_size(std::string_view json) {
  constexpr int most_depth = 16;
  constexpr std::size_t most_values = 12'000'000;
  int depth = 0;
  std::size_t values = 0;
  bool is_in_text = false;
  for (std::size_t i = 0; i < json.size(); ++i) {
    const char c = json[i];
    if (c == '"') {
      is_in_text = !is_in_text;
    } else if (is_in_text) {
      if (c == '\\') ++i;
    } else if (c == ']' || c == '}') {
      --depth;
    } else if (c == ',' || c == '[' || c == '{') {
      if (c != ',') require(++depth <= most_depth, "it is nested too deeply to be a snapshot");
      require(++values <= most_values, "it holds more values than the snapshot of any subnet");
    }
  }
}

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
