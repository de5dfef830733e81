#pragma once

#include "history/database.h"

namespace ibsh::history {

/// False for an empty database. Fails for one that is not a history of a version that this release reads.
bool has_schema(const Database& database);
void create_schema(const Database& database, bool is_simulated);

}  // namespace ibsh::history
