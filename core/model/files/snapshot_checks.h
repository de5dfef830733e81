#pragma once

#include "model/fabric.h"

namespace ibsh::model::snapshot {

/// A snapshot's JSON in pieces that are parsed one by one: a tree of the whole would take many times its size.
struct Pieces {
  std::string frame;  ///< all but the nodes, whose array is empty here
  std::vector<std::string_view> nodes;
};

/// Fails for JSON that is nested deeper, or holds more values, than the snapshot of any subnet.
Pieces take_apart(std::string_view json);

/// Fails unless the fabric keeps the promises that a sweep's does, on which all other code relies.
void require_consistent(const Fabric& fabric);

}  // namespace ibsh::model::snapshot
