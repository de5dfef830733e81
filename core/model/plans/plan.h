#pragma once

#include <map>

#include "model/fabric.h"
#include "model/plans/sheet.h"

namespace ibsh::model {

/// The fabric as it should be, and where a sheet says so.
struct Plan {
  struct Source {
    std::size_t row = 0;
    std::string spelling;  ///< the sheet's name and port
  };

  Fabric fabric;
  std::vector<std::string> headings;
  std::vector<SheetRow> rows;
  std::map<PortRef, Source> sources;  ///< of both ends of each cable; empty for a topology file
  std::size_t unjudged_cables = 0;    ///< of the actual fabric, outside the part that is planned
  std::size_t nameless_nodes = 0;     ///< taken for the planned ones because they are in their places
};

/// What a spreadsheet plans. It does not say what kind each node is, nor how hosts number ports, so `actual` is asked.
Plan read_plan(const TextFile& sheet, const Fabric& actual, Monitor& monitor);

}  // namespace ibsh::model
