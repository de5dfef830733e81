#pragma once

#include "base/monitor.h"
#include "base/text_file.h"
#include "model/fabric.h"

namespace ibsh::model {

struct PlannedCable {
  struct End {
    std::string name;                ///< printable
    std::optional<PortNumber> port;  ///< an adapter's may be left out
  };

  std::array<End, 2> ends;
  wire::Rate rate;
  std::size_t line = 0;
};

/// The cables in a spreadsheet's CSV. Fails, with the line, on a row that it cannot be sure of.
std::vector<PlannedCable> read_plan_sheet(const TextFile& file, Monitor& monitor);

}  // namespace ibsh::model
