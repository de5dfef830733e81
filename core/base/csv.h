#pragma once

#include <string>
#include <vector>

#include "base/text_file.h"

namespace ibsh {

struct CsvRow {
  std::size_t line = 0;
  std::vector<std::string> cells;  ///< trimmed
  bool is_unclosed = false;        ///< the file ends inside one of its quoted cells
};

/// The rows of a file as spreadsheets save it, without the empty ones.
std::vector<CsvRow> read_csv(const TextFile& file, char separator);

}  // namespace ibsh
