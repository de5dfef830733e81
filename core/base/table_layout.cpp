#include "base/table_layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <span>

#include "base/text.h"

namespace ibsh {
namespace {

constexpr std::size_t narrowest_prose = 32;

bool is_inside_character(std::string_view text, std::size_t at) {
  return at < text.size() && (static_cast<unsigned char>(text[at]) & 0xc0U) == 0x80U;
}

/// The bytes of the longest start of `text` that fits in `width`.
std::size_t fitting_length(std::string_view text, std::size_t width) {
  std::size_t length = 0;
  while (length < text.size()) {
    std::size_t next = length + 1;
    while (is_inside_character(text, next)) ++next;
    const std::size_t needed = display_width(text.substr(length, next - length));
    if (needed > width) break;
    width -= needed;
    length = next;
  }
  return length;
}

/// Names differ at both ends, so it is the middle that goes.
std::string without_middle(const std::string& text, std::size_t width) {
  constexpr std::string_view mark = "..";
  if (display_width(text) <= width) return text;
  const std::size_t head = (width - mark.size()) / 2;
  std::size_t tail = text.size() - (width - mark.size() - head);
  while (is_inside_character(text, tail)) ++tail;
  return fmt::format("{}{}{}", text.substr(0, fitting_length(text, head)), mark, text.substr(tail));
}

/// Whether a word of it is a number, such as "-1.5" or "4e11", and not a name with digits in it.
bool has_a_number(std::string_view text) {
  return std::ranges::any_of(split(text, ' '), [](std::string_view word) {
    const std::size_t first = word.find_first_not_of("(<>=-");
    return first != std::string_view::npos && word[first] >= '0' && word[first] <= '9';
  });
}

std::span<const std::string> cells_below_heading(const TableColumn& column) {
  return std::span(column.cells).subspan(1);
}

/// Whether rows that are alike in `shown` are alike in `hidden` too.
bool tells_rows_apart(std::span<const std::string> shown, std::span<const std::string> hidden) {
  std::map<std::string_view, std::string_view> meanings;
  for (std::size_t row = 0; row < shown.size(); ++row) {
    if (meanings.try_emplace(shown[row], hidden[row]).first->second != hidden[row]) return false;
  }
  return true;
}

bool names_a_place(std::string_view key) {
  return key.ends_with("name") || key.ends_with("port") || key == "at" || key == "place" || key == "peer";
}

bool tells_of_faults(std::string_view key) {
  constexpr std::array words{"severity", "code", "state", "status", "error", "change", "effect", "outcome", "result"};
  return std::ranges::any_of(words, [&](const char* word) { return key.find(word) != std::string_view::npos; });
}

bool holds_sentences(const TableColumn& column) {
  const auto has_space = [](const std::string& cell) { return cell.find(' ') != std::string::npos; };
  constexpr std::array keys{"message", "task", "reason", "notes", "evidence", "errors", "hostlist"};
  if (std::ranges::count(keys, column.key) > 0) return !column.numeric;
  return column.width > narrowest_prose && !names_a_place(column.key) &&
         std::ranges::any_of(cells_below_heading(column), has_space);
}

class ColumnFitter {
 public:
  ColumnFitter(std::vector<TableColumn>& columns, std::size_t width) : columns_(columns), width_(width) {}

  TableFit run() && {
    constexpr std::size_t long_name = 26;
    constexpr std::size_t short_name = 14;
    if (fits()) return {};
    std::erase_if(columns_, [](const TableColumn& column) {
      return std::ranges::all_of(cells_below_heading(column), &std::string::empty);
    });
    drop_while_wide([this](const TableColumn& column) { return is_spare_guid(column); });
    if (!fits() && columns_.size() > 1 && holds_sentences(columns_.back())) {
      prose_ = std::move(columns_.back());
      columns_.pop_back();
    }
    if (!fits() && places_tell_rows_apart())
      drop_while_wide([](const TableColumn& column) { return column.key.ends_with("guid"); });
    shorten(long_name);
    // A port stands for its link.
    if (!fits()) drop_all([](const TableColumn& column) { return column.key.starts_with("peer"); });
    drop_while_wide([](const TableColumn& column) { return is_uniform(column) && !is_essential(column); });
    drop_while_wide([](const TableColumn& column) { return !is_essential(column) && !column.key.ends_with("guid"); });
    shorten(short_name);
    drop_while_wide(is_uniform);
    drop_while_wide([](const TableColumn& column) { return !is_essential(column); });
    drop_while_wide([](const TableColumn& /*column*/) { return true; });
    if (prose_) place_prose();
    return std::move(fit_);
  }

 private:
  static bool is_essential(const TableColumn& column) {
    return names_a_place(column.key) || tells_of_faults(column.key);
  }

  static bool is_uniform(const TableColumn& column) {
    constexpr std::size_t fewest_rows = 3;
    const auto cells = cells_below_heading(column);
    return cells.size() >= fewest_rows && std::ranges::adjacent_find(cells, std::not_equal_to()) == cells.end();
  }

  /// Unless nodes share a name, and so need it.
  bool is_spare_guid(const TableColumn& column) const {
    if (!column.key.ends_with("guid")) return false;
    const std::string name_key = fmt::format("{}name", column.key.substr(0, column.key.rfind("guid")));
    const auto names = std::ranges::find_if(
        columns_, [&](const TableColumn& other) { return other.key == name_key || other.key == "at"; });
    return names != columns_.end() && tells_rows_apart(names->cells, column.cells);
  }

  bool places_tell_rows_apart() const {
    std::vector<std::string> places(columns_.front().cells.size());
    for (const TableColumn& column : columns_) {
      for (std::size_t row = 0; names_a_place(column.key) && row < places.size(); ++row)
        places[row] += column.cells[row] + '\n';
    }
    std::ranges::sort(places);
    return std::ranges::adjacent_find(places) == places.end();
  }

  std::size_t row_width() const {
    std::size_t width = 0;
    for (const TableColumn& column : columns_) width += column.width + (width > 0 ? column_gap.size() : 0);
    return width;
  }

  bool fits() const { return row_width() <= width_; }

  void drop(std::size_t index) {
    const TableColumn& column = columns_[index];
    fit_.left_out.push_back(is_uniform(column) ? fmt::format("{} (all {})", column.key, column.cells[1])
                                               : std::string(column.key));
    columns_.erase(columns_.begin() + static_cast<std::ptrdiff_t>(index));
  }

  /// From the right, since tables have what matters most on the left.
  template <class Test>
  void drop_while_wide(Test is_spare) {
    for (std::size_t index = columns_.size(); index-- > 0 && columns_.size() > 1 && !fits();) {
      if (is_spare(columns_[index])) drop(index);
    }
  }

  template <class Test>
  void drop_all(Test is_spare) {
    for (std::size_t index = columns_.size(); index-- > 1;) {
      if (is_spare(columns_[index])) drop(index);
    }
  }

  /// Narrows the widest columns of text, but never so that two different cells read alike, or a number is cut.
  void shorten(std::size_t least) {
    std::vector<TableColumn*> texts;
    for (TableColumn& column : columns_) {
      if (!column.numeric && !column.key.ends_with("guid") && column.key != "serial" && !tells_of_faults(column.key))
        texts.push_back(&column);
    }
    std::ranges::stable_sort(texts, std::greater(), &TableColumn::width);
    for (TableColumn* column : texts) {
      if (fits()) return;
      const std::size_t wanted = column->width - std::min(column->width, row_width() - width_);
      const std::size_t widest = std::min(column->width, width_);
      for (std::size_t width = std::max({wanted, least, column->key.size()}); width < widest; ++width) {
        if (try_narrowing(*column, width)) break;
      }
    }
  }

  static bool try_narrowing(TableColumn& column, std::size_t width) {
    std::vector<std::string> cells;
    cells.reserve(column.cells.size());
    for (const std::string& cell : column.cells) {
      cells.push_back(without_middle(cell, width));
      if (cells.back() != cell && !names_a_place(column.key) && has_a_number(cell)) return false;
    }
    if (!tells_rows_apart(cells, column.cells)) return false;
    column.cells = std::move(cells);
    column.width = width;
    return true;
  }

  void place_prose() {
    const std::size_t room = width_ - std::min(width_, row_width() + column_gap.size());
    const bool has_room = room >= std::min(narrowest_prose, prose_->width);
    fit_.prose = has_room ? TableFit::Prose::in_column : TableFit::Prose::under_row;
    prose_->width = has_room ? room : width_ - std::min(width_, column_gap.size());
    columns_.push_back(std::move(*prose_));
  }

  std::vector<TableColumn>& columns_;
  std::size_t width_;
  std::optional<TableColumn> prose_;
  TableFit fit_;
};

}  // namespace

TableFit fit_columns(std::vector<TableColumn>& columns, std::size_t width) {
  return ColumnFitter(columns, width).run();
}

std::vector<std::string> wrap_words(std::string_view text, std::size_t width) {
  // A character may be two columns wide.
  width = std::max<std::size_t>(width, 2);
  std::vector<std::string> lines;
  while (!text.empty()) {
    std::size_t length = fitting_length(text, width);
    const std::size_t space = text.substr(0, length + 1).rfind(' ');
    if (length < text.size() && space != std::string_view::npos && space > 0) length = space;
    lines.emplace_back(text.substr(0, length));
    text.remove_prefix(std::min(text.find_first_not_of(' ', length), text.size()));
  }
  return lines;
}

std::string wrap_lines(std::string_view text, std::size_t width) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, '\n')) lines.push_back(join(wrap_words(printable(line), width), "\n"));
  return join(lines, "\n");
}

}  // namespace ibsh
