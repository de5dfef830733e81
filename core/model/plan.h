#pragma once

#include "base/monitor.h"
#include "base/text_file.h"
#include "model/fabric.h"

namespace ibsh::model {

/// The fabric that a spreadsheet plans. It does not say what kind each node is, so `actual` is asked.
Fabric read_plan(const TextFile& sheet, const Fabric& actual, Monitor& monitor);

/// Readies a plan for `compare`: it keeps only names, cables and rates. A node gets the GUID of its namesake in
/// `actual`, or `no_guid` unless there is exactly one. SHARP's aggregation nodes, which nobody cables, are as in
/// `actual`.
void adopt_identities(Fabric& plan, const Fabric& actual);

}  // namespace ibsh::model
