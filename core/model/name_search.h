#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/target.h"

namespace ibsh::model {

/// What each of `texts` matches as the name of a node, a host or a port, found in one pass over the fabric. A whole
/// name comes before a short one or a host's, and the letter case as typed before any other.
std::vector<std::vector<Match>> search_names(const Fabric& fabric, std::span<const std::string> texts);

/// `text` without the port number or label at its end.
std::string_view without_port(std::string_view text);

}  // namespace ibsh::model
