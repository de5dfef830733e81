#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/value.h"
#include "model/fabric.h"

namespace ibsh::model {

/// Puts what a technician sees into a table: short names for descriptions, and panel labels for port numbers.
class PanelNames {
 public:
  PanelNames() = default;
  explicit PanelNames(const Fabric& fabric) { learn(fabric); }

  /// Notes the labels of its switches.
  void learn(const Fabric& fabric);

  /// Rewrites the cells that name a node or a port, and drops the keys that `add_panel_keys` gave.
  Value for_table(const Value& value) const;

 private:
  using Labels = std::vector<std::string>;

  std::string label(std::string_view node, std::uint64_t port) const;
  std::string place(std::string_view text) const;
  Value cell(const Value& row, const Member& member) const;

  /// By name and by GUID, for the switches whose labels are not their port numbers.
  std::map<std::string, Labels, std::less<>> labels_;
};

/// Adds `short_name` and `port_label`, with `prefix` before each, to a row that has the name and the number.
void add_panel_keys(Record& row, std::string_view prefix, const Node* node, std::optional<PortNumber> port);

}  // namespace ibsh::model
