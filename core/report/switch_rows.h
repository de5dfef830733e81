#pragma once

#include "model/shape/shape.h"

namespace ibsh::report {

/// Switches by tier, from the leaves up. An absent leaf has a place too, under an id past the fabric's last.
using Rows = std::vector<std::vector<model::NodeId>>;

/// The leaves and spines of each pod, with the leaves of a unit together in the order of their rails. Those in no pod
/// come last, if there are any.
std::vector<Rows> pod_rows(const model::Shape& shape);

/// All switches, with those of one pod together.
Rows switch_rows(const model::Shape& shape);

/// Which of the shape's absent leaves this id stands for, if any.
std::optional<std::size_t> absent_index(const model::Shape& shape, model::NodeId id);

/// The unit and rail of a leaf, present or absent.
std::optional<model::RailPlace> rail_place(const model::Shape& shape, model::NodeId id);

}  // namespace ibsh::report
