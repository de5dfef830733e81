#pragma once

#include <map>

#include "base/monitor.h"
#include "base/text_file.h"
#include "model/fabric.h"

namespace ibsh::model {

// A line of a word and a name, which is in quotes or ends at a # comment.
std::string_view first_word(std::string_view line);
std::string_view name_after_first_word(std::string_view line);

/// Names nodes: from a node name map, else by description, else by GUID. Names are always printable.
class NodeNames {
 public:
  NodeNames() = default;
  /// Reads infiniband-diags' format: a GUID and a name on each line.
  NodeNames(const TextFile& map, Monitor& monitor);

  std::string name(Guid guid, const std::optional<std::string>& description) const;
  void apply(Fabric& fabric) const;
  /// The GUIDs that the map gives this name.
  std::vector<Guid> guids_named(std::string_view name) const;

 private:
  std::map<Guid, std::string> names_;
};

}  // namespace ibsh::model
