#include "base/csv.h"

#include <algorithm>

#include "base/error.h"
#include "base/pasted_text.h"
#include "base/text.h"

namespace ibsh {
namespace {

/// Adds a line to the row that it starts or, inside quotes, continues.
void add_line(CsvRow& row, std::string_view line, char separator) {
  for (std::size_t i = 0; i < line.size(); ++i) {
    std::string& cell = row.cells.back();
    if (line[i] == '"' && row.is_unclosed && line.substr(i + 1).starts_with('"')) {
      cell += line[i++];
    } else if (line[i] == '"' && (row.is_unclosed || trim(cell).empty())) {
      row.is_unclosed = !row.is_unclosed;
    } else if (line[i] == separator && !row.is_unclosed) {
      row.cells.emplace_back();
    } else {
      cell += line[i];
    }
  }
  if (row.is_unclosed) row.cells.back() += ' ';
}

void tidy(std::string& cell) {
  cell = with_plain_spaces(cell);
  // The mark that keeps a cell from being run as a formula is no part of its text.
  const bool is_marked = cell.starts_with('\'') && trim(std::string_view(cell).substr(1)).find_first_of("=+-@") == 0;
  cell = std::string(trim(std::string_view(cell).substr(is_marked ? 1 : 0)));
}

}  // namespace

std::vector<CsvRow> read_csv(const TextFile& file, char separator) {
  constexpr std::size_t most_cells = 10'000'000;
  std::vector<CsvRow> rows;
  std::size_t cells = 0;
  file.for_each_saved_line([&](std::string_view line, std::size_t number) {
    // The line comes trimmed, but tabs before it are empty cells.
    while (separator == '\t' && line.data() != file.content.data() && *(line.data() - 1) == '\t')
      line = {line.data() - 1, line.size() + 1};
    if (rows.empty() || !rows.back().is_unclosed) rows.push_back({number, {""}});
    CsvRow& row = rows.back();
    add_line(row, line, separator);
    if (cells + row.cells.size() > most_cells)
      fail(ErrorKind::file, "there are over {} cells, which no fabric needs", most_cells);
    if (row.is_unclosed) return;
    std::ranges::for_each(row.cells, tidy);
    if (std::ranges::all_of(row.cells, &std::string::empty)) return rows.pop_back();
    cells += row.cells.size();
  });
  return rows;
}

}  // namespace ibsh
