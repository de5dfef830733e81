#include "commands/fabric/fabric_rows.h"

#include "model/names.h"
#include "model/panel_names.h"
#include "model/planes.h"

namespace ibsh::commands {

using model::Fabric;

Value node_rows(const Fabric& fabric) {
  List rows;
  for (const model::NodeId id : fabric.nodes_in_order()) {
    const model::Node& node = fabric.nodes[id];
    const auto first = std::ranges::find_if(node.ports, [](const model::Port& port) { return port.lid.has_value(); });
    Record row{{"guid", node.guid},
               {"name", node.name},
               {"type", to_string(node.type)},
               {"lid", first != node.ports.end() ? Value(first->lid) : Value()},
               {"ports", node.port_count()},
               {"short_name", model::short_name(node)}};
    rows.emplace_back(std::move(row));
  }
  return rows;
}

Value link_rows(const Fabric& fabric) {
  List rows;
  const model::Planes planes(fabric);
  for (const std::vector<model::Link>& cable : planes.cables()) {
    const model::Link& link = cable.front();
    const model::Node& a = fabric.nodes[link.a.node];
    const model::Node& b = fabric.nodes[link.b.node];
    const model::CableSummary whole = summary_of(fabric, cable);
    Record row{{"a_guid", a.guid},
               {"a_name", a.name},
               {"a_port", link.a.port},
               {"b_guid", b.guid},
               {"b_name", b.name},
               {"b_port", link.b.port},
               {"width", whole.width},
               {"speed", name_of(whole.speed)},
               {"state", name_of(whole.state)}};
    if (!planes.ports().empty()) row.push_back({"planes", cable.size()});
    model::add_panel_keys(row, "a_", &a, link.a.port);
    model::add_panel_keys(row, "b_", &b, link.b.port);
    rows.emplace_back(std::move(row));
  }
  return rows;
}

}  // namespace ibsh::commands
