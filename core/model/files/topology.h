#pragma once

#include "base/text_file.h"
#include "model/fabric.h"

namespace ibsh::model {

/// Reads an ibsim topology, a subnet.lst, or ibnetdiscover's output with or without -p. Where a tool's output disagrees
/// with itself the fabric has a gap; a typed topology fails instead, with the line. Nodes without a GUID get the one
/// that ibsim would give them.
Fabric read_topology(const TextFile& file);

/// Whether such a file gives any node's GUID.
bool states_guids(const TextFile& file);

}  // namespace ibsh::model
