#include <fmt/format.h>

#include <algorithm>

#include "base/cells.h"
#include "base/render.h"
#include "base/stop_point.h"
#include "base/table_layout.h"
#include "base/text.h"

namespace ibsh {
namespace {

constexpr std::string_view unknown_mark = "?";
constexpr std::string_view gap = column_gap;
constexpr std::string_view bold = "1";
constexpr std::string_view faint = "2";
constexpr std::size_t wrapped_width = 64;

std::string painted(const std::string& text, std::string_view style, bool colour) {
  return colour && !style.empty() && !text.empty() ? fmt::format("\033[{}m{}\033[0m", style, text) : text;
}

/// Colour follows the column, so that a node named "Down" is not painted.
std::string_view style_of(std::string_view key, std::string_view text) {
  constexpr std::string_view red = "31";
  constexpr std::string_view green = "32";
  constexpr std::string_view yellow = "33";
  if (text == unknown_mark) return yellow;
  if (key == "state") return text == "Active" || text == "Master" ? green : red;
  if (key == "severity" && text != "info") return text == "error" ? red : yellow;
  if (key == "errors" && text != "none") return red;
  return {};
}

void end_line(std::string& out) {
  out.erase(out.find_last_not_of(' ') + 1);
  out += '\n';
}

/// Text that starts `indent` columns into a line, and goes on there in the next if `width` is not 0 and too small.
std::string flowed(const std::string& text, std::size_t indent, std::size_t width) {
  if (width <= indent || text.size() <= width - indent) return text;
  return join(wrap_words(text, width - indent), '\n' + std::string(indent, ' '));
}

TableColumn make_column(std::string_view key, const List& rows) {
  TableColumn column{key, {std::string(key)}};
  for (const Value& row : rows) {
    const Value* value = row.find(key);
    column.cells.push_back(value != nullptr ? cell_text(*value, unknown_mark) : "");
    column.numeric |= value != nullptr && (value->as<std::uint64_t>() != nullptr || value->as<double>() != nullptr);
  }
  for (const std::string& cell : column.cells) column.width = std::max(column.width, display_width(cell));
  return column;
}

std::string grid_line(std::span<const TableColumn> columns, std::size_t line, TableFit::Prose prose, std::size_t indent,
                      bool colour) {
  std::string out(indent, ' ');
  std::size_t used = indent;
  for (const TableColumn& column : columns) {
    const std::string& cell = column.cells[line];
    const std::string_view style = line == 0 ? bold : style_of(column.key, cell);
    if (prose != TableFit::Prose::none && &column == &columns.back()) {
      if (prose == TableFit::Prose::under_row) {
        if (line == 0) break;
        end_line(out);
        if (cell.empty()) return out;
        used = indent + gap.size();
        out.append(used, ' ');
      }
      out += painted(flowed(cell, used, used + column.width), style, colour);
      break;
    }
    const std::string padding(column.width - display_width(cell), ' ');
    const std::string text = painted(cell, style, colour);
    out += column.numeric ? padding + text : text + padding;
    out += gap;
    used += column.width + gap.size();
  }
  end_line(out);
  return out;
}

std::string grid(const List& rows, std::size_t indent, bool colour, std::size_t width) {
  std::vector<TableColumn> columns;
  for (const std::string_view key : column_keys(rows)) columns.push_back(make_column(key, rows));
  // Hints are long and often alike, so each goes under the last row that it is for.
  std::vector<std::string> hints;
  if (columns.size() > 1 && columns.back().key == "hint") {
    hints = std::move(columns.back().cells);
    hints.emplace_back();
    columns.pop_back();
  }
  const TableFit fit = width > indent ? fit_columns(columns, width - indent) : TableFit();
  const bool is_stacked = fit.prose == TableFit::Prose::under_row || columns.empty();
  const std::size_t hint_indent = indent + gap.size() + (is_stacked ? 0 : columns.front().width);
  constexpr std::string_view arrow = "-> ";
  std::string out;
  for (std::size_t line = 0; line <= rows.size(); ++line) {
    stop_point(columns.size());
    out += grid_line(columns, line, fit.prose, indent, colour);
    if (line == 0 || hints.empty() || hints[line].empty() || hints[line] == hints[line + 1]) continue;
    const std::string hint = std::string(arrow) + flowed(hints[line], hint_indent + arrow.size(), width);
    out += std::string(hint_indent, ' ') + painted(hint, faint, colour) + '\n';
  }
  if (!fit.left_out.empty()) {
    const std::string note =
        fmt::format("Left out to fit: {}. A pipe or -format csv has all.", join(fit.left_out, ", "));
    out += std::string(indent, ' ') + painted(flowed(note, indent, width), faint, colour) + '\n';
  }
  return out;
}

bool is_rows(const Value& value) {
  const auto* list = value.as<List>();
  return list != nullptr && !list->empty() && list->front().as<Record>() != nullptr;
}

std::string wrapped(const List& items, std::size_t indent, std::size_t screen_width) {
  const std::size_t room = screen_width > indent ? std::min(wrapped_width, screen_width - indent) : wrapped_width;
  std::string out;
  std::size_t column = 0;
  for (const Value& item : items) {
    const std::string word = cell_text(List(1, item), unknown_mark);
    if (column > 0 && column + word.size() > room) {
      end_line(out);
      out.append(indent, ' ');
      column = 0;
    }
    out += word + ' ';
    column += word.size() + 1;
  }
  return items.empty() ? "none" : out;
}

std::string fields(const Record& record, bool colour, std::size_t screen_width) {
  std::size_t indent = 0;
  for (const Member& member : record) indent = std::max(indent, member.key.size() + gap.size());
  std::string out;
  for (const auto& [key, value] : record) {
    out += painted(key, bold, colour);
    const auto* list = value.as<List>();
    if (is_rows(value)) {
      out += '\n' + grid(*list, gap.size(), colour, screen_width);
      continue;
    }
    const std::string text = list != nullptr ? wrapped(*list, indent, screen_width)
                                             : flowed(cell_text(value, unknown_mark), indent, screen_width);
    out += std::string(indent - key.size(), ' ') + painted(text, style_of(key, text), colour);
    end_line(out);
  }
  return out;
}

std::string text_block(std::string_view text) {
  constexpr std::size_t piece_size = 1U << 16U;
  std::string out;
  out.reserve(text.size() + 1);
  while (!text.empty()) {
    const std::string_view piece = text.substr(0, text.find('\n', piece_size));
    stop_point(piece.size());
    out += printable_lines(piece);
    text.remove_prefix(piece.size());
  }
  out += '\n';
  return out;
}

/// Tables one after another, each perhaps with a remark under it.
std::string tables_in_turn(const List& parts, bool colour, std::size_t width) {
  std::string out;
  for (const Value& part : parts) {
    if (const auto* remark = part.as<std::string>()) {
      out += render_table(width == 0 ? *remark : wrap_lines(*remark, width));
    } else {
      out += (out.empty() ? "" : "\n") + render_table(part, colour, width);
    }
  }
  return out;
}

}  // namespace

std::string render_table(const Value& value, bool colour, std::size_t width) {
  if (value.is_unknown()) return {};
  if (is_rows(value)) return grid(*value.as<List>(), 0, colour, width);
  if (const auto* parts = value.as<List>(); parts != nullptr && std::ranges::any_of(*parts, is_rows))
    return tables_in_turn(*parts, colour, width);
  if (const auto* record = value.as<Record>()) return fields(*record, colour, width);
  if (const auto* text = value.as<std::string>()) return text->empty() ? "" : text_block(*text);
  const std::string line = cell_text(value, unknown_mark);
  return (line.empty() ? "none" : line) + '\n';
}

}  // namespace ibsh
