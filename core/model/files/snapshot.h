#pragma once

#include "base/text_file.h"
#include "model/reading.h"

namespace ibsh::model {

/// All that was read, as JSON, piece by piece. Names are left out: they come from the reader's node name map.
void write_snapshot(const Fabric& fabric, const std::function<void(std::string_view)>& sink);

/// Whether a file is meant as JSON.
bool looks_like_snapshot(const TextFile& file);

/// Fails, saying where, unless every value is in range and every reference leads somewhere.
Fabric read_snapshot(TextFile file, Catalog catalog);

}  // namespace ibsh::model
