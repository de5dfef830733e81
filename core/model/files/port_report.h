#pragma once

#include "base/text_file.h"
#include "model/fabric.h"

namespace ibsh::model {

/// Whether a line starts as those of `ibnetdiscover -p` do.
bool is_port_line(std::string_view line);

/// Reads the output of `ibnetdiscover -p`. That tells an adapter's port GUIDs only, so each of its ports becomes a
/// node with that GUID. Fails, with the line, if it is cut short.
Fabric read_port_report(const TextFile& file);

}  // namespace ibsh::model
