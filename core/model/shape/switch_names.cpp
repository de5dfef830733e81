#include "model/shape/switch_names.h"

#include "model/names.h"
#include "model/shape/votes.h"

namespace ibsh::model {

std::map<NodeId, std::string> distinct_switch_names(const Fabric& fabric) {
  std::map<NodeId, std::string> names;
  Votes<std::string> uses;
  for (NodeId id = 0; id < fabric.nodes.size(); ++id) {
    if (fabric.nodes[id].is_switch()) uses.add(names[id] = short_name(fabric.nodes[id]));
  }
  for (auto& [id, name] : names) {
    if (uses.of(name) > 1) name = to_string(fabric.nodes[id].guid);
  }
  return names;
}

}  // namespace ibsh::model
