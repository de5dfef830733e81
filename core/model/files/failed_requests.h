#pragma once

#include "base/text_file.h"
#include "model/fabric.h"

namespace ibsh::model {

/// Looks for what ibnetdiscover says on stderr when a request fails, mixed into its output. Each such line becomes a
/// gap: at the port that its directed route leads to from the fabric's origin, or else at the origin.
void note_failed_requests(const TextFile& file, Fabric& fabric);

}  // namespace ibsh::model
