#pragma once

#include "base/monitor.h"
#include "base/text_file.h"
#include "model/fabric.h"

namespace ibsh::model {

/// Reads an ibsim topology or ibnetdiscover's output, with or without -p. Fails, with the line, unless every cable is
/// listed alike from both ends. Nodes without a GUID get the one that ibsim would give them.
Fabric read_topology(const TextFile& file, Monitor& monitor);

/// Whether such a file gives any node's GUID.
bool states_guids(const TextFile& file);

}  // namespace ibsh::model
