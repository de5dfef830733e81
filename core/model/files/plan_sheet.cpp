#include "model/files/plan_sheet.h"

#include <algorithm>

#include "base/csv.h"
#include "base/error.h"
#include "base/number.h"
#include "base/text.h"
#include "model/files/plan_columns.h"

namespace ibsh::model {
namespace {

/// "5", "P05", "Port 5", and a spreadsheet's "5.0".
std::optional<PortNumber> port_in(std::string_view cell) {
  const std::string lower = lowercase(cell);
  std::string_view text = lower;
  text.remove_prefix(text.starts_with("port") ? 4 : static_cast<std::size_t>(text.starts_with('p')));
  const std::size_t point = text.find_first_of(".,");
  if (point != std::string_view::npos && text.find_first_not_of('0', point + 1) == std::string_view::npos)
    text = text.substr(0, point);
  const auto number = try_parse_number(text);
  return number && *number >= 1 && *number <= all_ones(8) ? std::optional(static_cast<PortNumber>(*number))
                                                          : std::nullopt;
}

bool names_an_adapter(std::string_view cell) {
  const std::string text = lowercase(cell);
  return text.starts_with("mlx") || text.starts_with("hca-") || text.starts_with("ibp");
}

std::string_view cell_at(const CsvRow& row, std::size_t column) {
  return column < row.cells.size() ? std::string_view(row.cells[column]) : "";
}

struct Sheet {
  std::vector<CsvRow> rows;
  PlanColumns columns;
};

Sheet find_sheet(const TextFile& file) {
  for (const char separator : {',', ';', '\t', '|'}) {
    std::vector<CsvRow> rows = read_csv(file, separator);
    for (auto row = rows.begin(); row != rows.end(); ++row) {
      const bool is_cable = port_in(cell_at(*row, 1)) && port_in(cell_at(*row, 3));
      // Without headings, only the plainest layout is safe to assume.
      if (is_cable && row->cells.size() == 4) return {{row, rows.end()}, {}};
      if (is_cable) break;
      if (const auto columns = find_plan_columns(row->cells)) return {{row + 1, rows.end()}, *columns};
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

  std::vector<PlannedCable> read() {
    std::vector<PlannedCable> cables;
    for (const CsvRow& row : sheet_.rows) {
      if (row.is_unclosed) file_.fail_at(row.line, "a closing \" is missing; is the file cut short?");
      if (!is_cable(row)) continue;
      cables.push_back(
          {{end_in(row, sheet_.columns.ends[0]), end_in(row, sheet_.columns.ends[1])}, rate_in(row), row.line});
    }
    if (cables.empty()) fail(ErrorKind::file, "{} lists no cable", file_.name);
    return cables;
  }

 private:
  /// Spare ports, section titles, totals and repeated headings are none.
  bool is_cable(const CsvRow& row) const {
    const auto is_blank = [&](const PlanColumns::End& end) {
      const auto is_void = [](std::string_view cell) { return cell.empty() || cell == "-"; };
      return is_void(cell_at(row, end.name)) && is_void(cell_at(row, end.port));
    };
    const auto has_port = [&](const PlanColumns::End& end) { return port_in(cell_at(row, end.port)).has_value(); };
    const auto& ends = sheet_.columns.ends;
    return !row.cells.front().starts_with('#') && std::ranges::none_of(ends, is_blank) &&
           (std::ranges::any_of(ends, has_port) || !find_plan_columns(row.cells));
  }

  PlannedCable::End end_in(const CsvRow& row, const PlanColumns::End& columns) const {
    const std::string_view name = cell_at(row, columns.name);
    const std::string_view port = cell_at(row, columns.port);
    if (name.empty())
      file_.fail_at(row.line,
                    fmt::format("port {} has no node's name; unmerge the cells, and fill each in", quote(port)));
    if (names_an_adapter(port)) return {printable(fmt::format("{} {}", name, port))};
    if (!port.empty() && !port_in(port)) {
      file_.fail_at(row.line, fmt::format("{} is no port of {}: give its number from 1 to 255, as `ib links` shows it",
                                          quote(port), quote(name)));
    }
    return {printable(name), port_in(port)};
  }

  wire::Rate rate_in(const CsvRow& row) {
    wire::Rate rate;
    for (const std::size_t column : sheet_.columns.rates) {
      if (cell_at(row, column).empty()) continue;
      try {
        const wire::Rate part = wire::parse_rate(cell_at(row, column));
        if (part.width) rate.width = part.width;
        if (part.speed) rate.speed = part.speed;
      } catch (const Error& error) {
        if (std::exchange(has_warned_, true)) continue;
        monitor_.warn(fmt::format("{}, line {}: {}. Such rates are not checked", file_.name, row.line, error.what()));
      }
    }
    return rate;
  }

  const TextFile& file_;
  Monitor& monitor_;
  Sheet sheet_;
  bool has_warned_ = false;
};

}  // namespace

std::vector<PlannedCable> read_plan_sheet(const TextFile& file, Monitor& monitor) {
  return SheetReader(file, monitor).read();
}

}  // namespace ibsh::model
