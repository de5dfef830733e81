#pragma once

#include <unordered_map>

#include "model/fabric.h"

namespace ibsh::model {

/// Finds nodes by the names that people give them in a plan: in any letter case, and by host name too.
class NameIndex {
 public:
  explicit NameIndex(const Fabric& fabric);

  /// The nodes with this name; else those with this host name, description or GUID.
  std::vector<NodeId> find(std::string_view name) const;

 private:
  using Index = std::unordered_map<std::string, std::vector<NodeId>>;
  Index by_name_;
  Index by_alias_;
};

/// Whether two names are the same, or one is the other's host name.
bool names_agree(std::string_view a, std::string_view b);

}  // namespace ibsh::model
