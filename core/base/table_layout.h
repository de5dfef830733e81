#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ibsh {

constexpr std::string_view column_gap = "  ";

struct TableColumn {
  std::string_view key;
  std::vector<std::string> cells;  ///< the heading first
  std::size_t width = 0;
  bool numeric = false;
};

/// What became of a table's columns when it was fitted to a terminal.
struct TableFit {
  /// The last column holds sentences, which are never cut. They wrap at its `width`, in it or under their rows.
  enum class Prose { none, in_column, under_row };

  Prose prose = Prose::none;
  std::vector<std::string> left_out;  ///< each as "guid", or as "speed (all NDR)"
};

/// Drops and shortens the least useful columns until a row is no wider than `width`.
TableFit fit_columns(std::vector<TableColumn>& columns, std::size_t width);

/// Printable text in lines no wider than `width`, broken at spaces where it has any.
std::vector<std::string> wrap_words(std::string_view text, std::size_t width);
/// The same for text that may have several lines.
std::string wrap_lines(std::string_view text, std::size_t width);

}  // namespace ibsh
