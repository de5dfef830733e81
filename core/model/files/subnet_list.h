#pragma once

#include "base/text_file.h"
#include "model/fabric.h"

namespace ibsh::model {

/// Whether a line starts as those of a subnet.lst do.
bool is_subnet_line(std::string_view line);

/// Reads OpenSM's subnet.lst, which lists each link from both ends, or ibdiagnet's .lst, which lists it once. Its
/// origin is the port of the master SM, if that is marked.
Fabric read_subnet_list(const TextFile& file);

}  // namespace ibsh::model
