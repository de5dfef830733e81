#include "model/plans/sheet.h"

#include <algorithm>
#include <utility>

#include "base/csv.h"
#include "base/error.h"
#include "base/text.h"
#include "model/plans/columns.h"

namespace ibsh::model {
namespace {

bool spells_port(std::string_view cell) {
  const auto end = read_planned_end("", cell);
  return end && (end->number || !end->label.empty() || !end->adapter.empty());
}

/// NDT files list a rack's other cables too.
bool is_other_network(std::string_view link_type) {
  const std::string type = lowercase(link_type);
  return std::ranges::any_of(std::array{"mgmt", "management", "eth", "console", "serial", "power"},
                             [&](const char* word) { return type.starts_with(word); });
}

std::string_view cell_at(const CsvRow& row, std::size_t column) {
  return column < row.cells.size() ? std::string_view(row.cells[column]) : "";
}

struct SheetCells {
  std::vector<CsvRow> rows;
  PlanColumns columns;
  std::vector<std::string> headings;
};

SheetCells find_sheet(const TextFile& file) {
  for (const char separator : {',', ';', '\t', '|'}) {
    std::vector<CsvRow> rows = read_csv(file, separator);
    for (auto row = rows.begin(); row != rows.end(); ++row) {
      const bool is_cable = spells_port(cell_at(*row, 1)) && spells_port(cell_at(*row, 3));
      // Without headings, only the plainest layout is safe to assume.
      if (is_cable && row->cells.size() == 4) return {{row, rows.end()}, {}, {}};
      if (is_cable) break;
      if (const auto columns = find_plan_columns(row->cells)) return {{row + 1, rows.end()}, *columns, row->cells};
    }
  }
  fail(ErrorKind::file,
       "{} has no row of headings for a cabling plan. It needs a name and a port for each end, and no third port, as "
       "in: From, From port, To, To port",
       file.name);
}

class SheetReader {
 public:
  SheetReader(const TextFile& file, Monitor& monitor) : file_(file), monitor_(monitor), sheet_(find_sheet(file)) {}

  PlanSheet read() {
    PlanSheet sheet;
    std::vector<const CsvRow*> rows;
    for (const CsvRow& row : sheet_.rows) {
      if (row.is_unclosed) file_.fail_at(row.line, "a closing \" is missing; is the file cut short?");
      if (!is_cable(row)) continue;
      if (rows.size() == most_planned_cables) {
        file_.fail_at(row.line, fmt::format("there are over {} cables, which no subnet has", most_planned_cables));
      }
      rows.push_back(&row);
      sheet.cables.push_back({{end_in(row, 0), end_in(row, 1)}, rate_in(row), {.line = row.line}});
      sheet.cables.back().row.rack = sheet.cables.back().ends[0].rack;
      if (sheet_.columns.unit) sheet.cables.back().row.unit = cell_at(row, *sheet_.columns.unit);
    }
    if (rows.empty()) fail(ErrorKind::file, "{} lists no cable", file_.name);
    keep_own_columns(rows, sheet);
    return sheet;
  }

 private:
  /// Spare ports, comments, section titles, totals and repeated headings are none.
  bool is_cable(const CsvRow& row) const {
    const auto is_blank = [&](const PlanColumns::End& end) {
      const auto is_void = [](std::string_view cell) { return cell.empty() || cell == "-"; };
      return is_void(cell_at(row, end.name)) && is_void(cell_at(row, end.port));
    };
    const auto has_port = [&](const PlanColumns::End& end) { return spells_port(cell_at(row, end.port)); };
    const auto& ends = sheet_.columns.ends;
    const std::string& first = row.cells.front();
    const bool is_cable_number = first.size() > 1 && first.find_first_not_of("0123456789", 1) == std::string::npos;
    if (first.starts_with('#') && !is_cable_number) return false;
    if (sheet_.columns.link_type && is_other_network(cell_at(row, *sheet_.columns.link_type))) return false;
    return std::ranges::none_of(ends, is_blank) &&
           (std::ranges::any_of(ends, has_port) || !find_plan_columns(row.cells));
  }

  PlannedEnd end_in(const CsvRow& row, std::size_t side) const {
    const std::string_view name = cell_at(row, sheet_.columns.ends[side].name);
    const std::string_view port = cell_at(row, sheet_.columns.ends[side].port);
    if (name.empty()) {
      file_.fail_at(row.line,
                    fmt::format("port {} has no node's name; unmerge the cells, and fill each in", quote(port)));
    }
    auto end = read_planned_end(name, port);
    if (!end) file_.fail_at(row.line, no_such_planned_port(name, port));
    const auto& racks = sheet_.columns.racks;
    const auto& location = sheet_.columns.far_location;
    if (!racks.empty()) end->rack = printable(cell_at(row, racks[std::min(side, racks.size() - 1)]));
    if (location && side == 1) end->rack = printable(cell_at(row, *location));
    end->is_own_rack = racks.size() > 1 || location;
    return std::move(*end);
  }

  PlannedRate rate_in(const CsvRow& row) {
    PlannedRate rate;
    for (const std::size_t column : sheet_.columns.rates) {
      try {
        rate.read(cell_at(row, column));
      } catch (const Error& error) {
        if (std::exchange(has_warned_, true)) continue;
        monitor_.warn(fmt::format("{}, line {}: {}. Such rates are not checked", file_.name, row.line, error.what()));
      }
    }
    return rate;
  }

  /// A column without a heading belongs to the cables only if nearly all have it: others are notes in the margin.
  void keep_own_columns(std::span<const CsvRow* const> rows, PlanSheet& sheet) const {
    for (std::size_t column = 0; column < sheet_.headings.size(); ++column) {
      std::string_view heading = sheet_.headings[column];
      for (const std::string_view mark : {"#Fields:", "#"}) {
        if (heading.starts_with(mark) && heading != "#") heading.remove_prefix(mark.size());
      }
      const auto is_filled = [&](const CsvRow* row) { return !cell_at(*row, column).empty(); };
      const auto filled = static_cast<std::size_t>(std::ranges::count_if(rows, is_filled));
      if (filled == 0 || (heading.empty() && filled * 10 < rows.size() * 9)) continue;
      if (sheet.headings.size() == most_carried_columns) return;
      sheet.headings.push_back(heading.empty() ? fmt::format("column {}", column + 1) : printable(heading));
      for (std::size_t index = 0; index < rows.size(); ++index) {
        sheet.cables[index].row.cells.push_back(printable(cell_at(*rows[index], column)));
      }
    }
  }

  const TextFile& file_;
  Monitor& monitor_;
  SheetCells sheet_;
  bool has_warned_ = false;
};

}  // namespace

PlanSheet read_plan_sheet(const TextFile& file, Monitor& monitor) { return SheetReader(file, monitor).read(); }

std::string no_such_planned_port(std::string_view name, std::string_view cell) {
  return fmt::format(
      "{} is no port of {}: give a number from 1 to 255, a panel label such as 1/17/1, or an adapter such as mlx5_4. "
      "Keep the column as text, or a spreadsheet turns labels into dates",
      quote(cell), quote(name));
}

}  // namespace ibsh::model
