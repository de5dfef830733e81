#include "commands/fabric/fabric_rows.h"

namespace ibsh::commands {

using model::Fabric;

Value node_rows(const Fabric& fabric) {
  List rows;
  for (const model::NodeId id : fabric.nodes_in_order()) {
    const model::Node& node = fabric.nodes[id];
    const auto first = std::ranges::find_if(node.ports, [](const model::Port& port) { return port.lid.has_value(); });
    rows.emplace_back(Record{{"guid", node.guid},
                             {"name", node.name},
                             {"type", to_string(node.type)},
                             {"lid", first != node.ports.end() ? Value(first->lid) : Value()},
                             {"ports", node.port_count()}});
  }
  return rows;
}

Value link_rows(const Fabric& fabric) {
  List rows;
  for (const model::Link& link : fabric.links()) {
    const model::Node& a = fabric.nodes[link.a.node];
    const model::Node& b = fabric.nodes[link.b.node];
    const wire::Rate rate = rate_of(fabric, link);
    rows.emplace_back(Record{{"a_guid", a.guid},
                             {"a_name", a.name},
                             {"a_port", link.a.port},
                             {"b_guid", b.guid},
                             {"b_name", b.name},
                             {"b_port", link.b.port},
                             {"width", name_of(rate.width)},
                             {"speed", name_of(rate.speed)},
                             {"state", name_of(state_of(fabric, link))}});
  }
  return rows;
}

}  // namespace ibsh::commands
