#pragma once

#include "model/reading.h"

namespace ibsh::model {

constexpr std::size_t most_mebibytes_of_a_fabric = 512;

/// Reads a snapshot or a topology file, whichever it is.
Fabric read_fabric_file(const std::string& path, Catalog catalog);

}  // namespace ibsh::model
