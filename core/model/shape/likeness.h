#pragma once

#include "model/fabric.h"

namespace ibsh::model {

/// Groups things that are cabled to much the same switches, so that a stray or missing cable neither parts a group nor
/// joins two. `switches` has each thing's switches, sorted and each once. A group is its indexes, in order.
std::vector<std::vector<std::size_t>> group_alike(const std::vector<std::vector<NodeId>>& switches);

/// A name without its digits: what "gpu001" and "gpu117" share, and "login1" does not.
std::string name_stem(std::string_view name);
/// Whether two stems are the same, but perhaps for the letter of a row of racks: "a-dgx-" and "b-dgx-".
bool are_akin(std::string_view stem, std::string_view other);

}  // namespace ibsh::model
