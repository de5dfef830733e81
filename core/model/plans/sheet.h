#pragma once

#include <array>
#include <vector>

#include "base/monitor.h"
#include "base/text_file.h"
#include "model/plans/spelling.h"

namespace ibsh::model {

constexpr std::size_t most_planned_cables = 400'000;
constexpr std::size_t most_carried_columns = 64;

/// What a sheet says of a cable in its own words, for the crew.
struct SheetRow {
  std::size_t line = 0;
  std::string rack;
  std::string unit;
  std::vector<std::string> cells;  ///< printable, and one for each of the sheet's `headings`
};

struct PlannedCable {
  std::array<PlannedEnd, 2> ends;
  PlannedRate rate;
  SheetRow row;
};

struct PlanSheet {
  std::vector<std::string> headings;  ///< of the columns that are in use
  std::vector<PlannedCable> cables;
};

/// The cables in a spreadsheet's CSV or an NDT file. Fails, with the line, on a row that it cannot be sure of.
PlanSheet read_plan_sheet(const TextFile& file, Monitor& monitor);

/// The message for a cell that gives no port of its node.
std::string no_such_planned_port(std::string_view name, std::string_view cell);

}  // namespace ibsh::model
