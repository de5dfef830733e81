#include <fmt/format.h>

#include "base/stop_point.h"
#include "model/files/table_file.h"
#include "model/forwarding.h"
#include "model/lid_owners.h"

namespace ibsh::model {
namespace {

std::string_view kind_of(const Node& node) {
  if (node.is_switch()) return "Switch";
  return node.type == wire::NodeType::router ? "Router" : "Channel Adapter";
}

/// What follows the port on each LID's line. OpenSM takes the GUID from it, and moves the entry if the LID has changed.
std::vector<std::string> destinations_of(const Fabric& fabric) {
  std::vector<std::string> texts;
  for (const NodeId id : fabric.nodes_in_order()) {
    const Node& node = fabric.nodes[id];
    for (const Port& port : node.ports) {
      if (!port.lid) continue;
      const auto [first, last] = lid_range(*port.lid, port.lmc);
      texts.resize(std::max<std::size_t>(texts.size(), last.value + 1U));
      const std::string guid = port.guid ? " portguid " + to_string(*port.guid) : "";
      texts[first.value] = fmt::format("{}{}: '{}'", kind_of(node), guid, node.name);
      for (unsigned lid = first.value + 1U; lid <= last.value; ++lid)
        texts[lid] = fmt::format("path #{} out of {}:{}", lid - first.value + 1, 1U << port.lmc, guid);
    }
  }
  return texts;
}

std::string heading(std::string_view kind, std::size_t first, std::size_t last, const Node& node) {
  return fmt::format("{} [{:#x}-{:#x}] of switch Lid {} guid {} ({}):\n", kind, first, last,
                     node.ports[0].lid.value_or(Lid{}).value, to_string(node.guid), node.name);
}

/// Only a table that ends with its count is taken as whole.
std::string ending(bool is_whole, std::size_t count, std::string_view noun) {
  return is_whole ? fmt::format("{} valid {} dumped \n", count, noun)
                  : "# incomplete: not all of this table was read\n";
}

std::string unicast_text(const Node& node, std::span<const std::string> destinations) {
  const Forwarding& tables = tables_of(node);
  const std::size_t size = std::max({tables.lft.size(), destinations.size(), std::size_t{1}});
  std::string text = heading("Unicast lids", 0, size - 1, node) + "  Lid  Out   Destination\n       Port     Info \n";
  std::size_t count = 0;
  for (std::size_t lid = 0; lid < tables.lft.size(); ++lid) {
    if (tables.lft[lid] == wire::no_route) continue;
    const bool is_owned = lid < destinations.size() && !destinations[lid].empty();
    fmt::format_to(std::back_inserter(text), "{:#06x} {:03} : ({})\n", lid, tables.lft[lid],
                   is_owned ? std::string_view(destinations[lid]) : "unknown node and type");
    ++count;
  }
  return text + ending(tables.knows_all(unicast_lids), count, "lids");
}

std::string multicast_text(const Node& node) {
  const Forwarding& tables = tables_of(node);
  std::string tens;
  std::string units;
  for (std::size_t port = 0; port < node.ports.size(); ++port) {
    tens += port % 10 == 0 ? fmt::format("{:<2}", port / 10) : "  ";
    units += fmt::format("{} ", port % 10);
  }
  std::string text = heading("Multicast mlids", multicast_lids.first, multicast_lids.last, node);
  if (node.port_count() > 9) text += fmt::format("{:12}{}\n", "", tens);
  text += fmt::format("     Ports: {}\n MLid\n", units);
  for (const MftEntry& entry : tables.mft) {
    std::string marks(units.size(), ' ');
    for (const std::size_t port : entry.ports) marks[2 * port] = 'x';
    text += fmt::format("{:<#12x}{}\n", entry.mlid, marks);
  }
  return text + ending(tables.knows_all(multicast_lids), tables.mft.size(), "mlids");
}

}  // namespace

void write_tables(const Fabric& fabric, bool with_multicast, const std::function<void(std::string_view)>& write) {
  const std::vector<std::string> destinations = destinations_of(fabric);
  for (const NodeId id : fabric.nodes_in_order()) {
    if (!fabric.nodes[id].is_switch()) break;
    stop_point(destinations.size());
    write(unicast_text(fabric.nodes[id], destinations));
    if (with_multicast) write(multicast_text(fabric.nodes[id]));
  }
  if (!fabric.gaps.empty()) write("# incomplete: part of the fabric was not read, so switches may be missing\n");
}

}  // namespace ibsh::model
