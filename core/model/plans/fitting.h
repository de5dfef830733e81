#pragma once

#include "model/plans/plan.h"

namespace ibsh::model {

enum class Extent {
  inferred,  ///< a plan that leaves much out is of a part, and the rest is not judged
  whole,
};

/// Readies a plan for `compare`, keeping only its names, cables and rates. A node gets the GUID of its namesake in
/// `actual`, or of a nameless node in its place. What the plan does not cover becomes as it is in `actual`: SHARP's
/// aggregation nodes, which nobody cables, and all that is outside the part that it is of.
void fit_plan(Plan& plan, const Fabric& actual, Extent extent = Extent::inferred);

}  // namespace ibsh::model
