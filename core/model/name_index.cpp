#include "model/name_index.h"

#include <set>

#include "base/text.h"
#include "model/names.h"
#include "model/target.h"

namespace ibsh::model {

NameIndex::NameIndex(const Fabric& fabric) {
  for (NodeId id = 0; id < fabric.nodes.size(); ++id) {
    const Node& node = fabric.nodes[id];
    by_name_[lowercase(trim(node.name))].push_back(id);
    std::set<std::string> aliases{lowercase(host_name(node.name)), to_string(node.guid), lowercase(short_name(node))};
    if (const auto host = host_of(node))
      aliases.insert({lowercase(*host), lowercase(host->substr(0, host->find('.')))});
    if (node.description) aliases.insert(lowercase(trim(printable(*node.description))));
    for (const Port& port : node.ports) {
      if (port.guid) aliases.insert(to_string(*port.guid));
    }
    for (const std::string& alias : aliases) by_alias_[alias].push_back(id);
  }
}

std::vector<NodeId> NameIndex::find(std::string_view name) const {
  const std::string key = lowercase(trim(name));
  if (const auto found = by_name_.find(key); found != by_name_.end()) return found->second;
  if (const auto found = by_alias_.find(key); found != by_alias_.end()) return found->second;
  const auto guid = try_parse_guid(key);
  const auto found = guid ? by_alias_.find(to_string(*guid)) : by_alias_.end();
  return found != by_alias_.end() ? found->second : std::vector<NodeId>();
}

bool names_agree(std::string_view a, std::string_view b) {
  return equal_ignoring_case(trim(a), trim(b)) || equal_ignoring_case(host_name(a), b) ||
         equal_ignoring_case(a, host_name(b));
}

}  // namespace ibsh::model
