#pragma once

// Forwarding tables as text.

#include <functional>

#include "base/monitor.h"
#include "model/fabric.h"

namespace ibsh::model {

/// Puts a file's tables in the place of the fabric's. It reads what `ibroute` and `dump_fts` print, and OpenSM's
/// opensm-lfts.dump, opensm.fdbs and opensm.mcfdbs, alone or joined. What the file lacks of a kind of table that it has
/// is unknown, and in `fabric.unread`.
void read_table_file(const std::string& path, Fabric& fabric, Monitor& monitor);

/// Hands `write` the tables in `ibroute`'s format, one at a time.
void write_tables(const Fabric& fabric, bool with_multicast, const std::function<void(std::string_view)>& write);

}  // namespace ibsh::model
