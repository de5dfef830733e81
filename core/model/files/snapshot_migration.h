#pragma once

#include "model/files/snapshot_readings.h"

namespace ibsh::model::snapshot {

/// The one place that knows how earlier versions differ. It runs once the fabric has all that today's keys give.
void migrate(unsigned saved_version, Document& document, Catalog catalog, Fabric& fabric);

}  // namespace ibsh::model::snapshot
