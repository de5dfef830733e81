#include <nlohmann/json.hpp>

#include "base/cells.h"
#include "base/error.h"
#include "base/render.h"
#include "base/stop_point.h"
#include "base/text.h"

namespace ibsh {
namespace {

using Json = nlohmann::ordered_json;

Json as_json(const Value& value) {
  stop_point();
  if (const auto* flag = value.as<bool>()) return *flag;
  if (const auto* count = value.as<std::uint64_t>()) return *count;
  if (const auto* real = value.as<double>()) return *real;
  if (const auto* text = value.as<std::string>()) return printable_lines(*text);
  if (const auto* list = value.as<List>()) {
    Json array = Json::array();
    for (const Value& item : *list) array.push_back(as_json(item));
    return array;
  }
  if (const auto* record = value.as<Record>()) {
    Json object = Json::object();
    for (const Member& member : *record) object[member.key] = as_json(member.value);
    return object;
  }
  return nullptr;
}

std::string csv_cell(const Value& value) {
  std::string text = cell_text(value, "");
  if (value.as<double>() != nullptr) return text;
  // A spreadsheet would run a cell that starts so as a formula.
  if (trim(text).find_first_of("=+-@") == 0) text.insert(0, 1, '\'');
  if (text.find_first_of("\",;") == std::string::npos && trim(text) == text) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace

Format parse_format(std::string_view name) {
  if (equal_ignoring_case(name, "table")) return Format::table;
  if (equal_ignoring_case(name, "json")) return Format::json;
  if (equal_ignoring_case(name, "csv")) return Format::csv;
  fail(ErrorKind::usage, "{} is no format: use table, json or csv", quote(name));
}

std::string render_json(const Value& value) {
  const auto* rows = value.as<List>();
  if (rows == nullptr || rows->empty()) return as_json(value).dump(2) + '\n';
  // A row at a time, because the library cannot be stopped in the middle of a dump.
  std::string out = "[";
  for (const Value& row : *rows) {
    const std::string text = as_json(row).dump(2);
    for (const std::string_view line : split(text, '\n')) out.append("\n  ").append(line);
    out += ',';
  }
  out.back() = '\n';
  return out + "]\n";
}

std::string render_json_line(const Value& value) { return as_json(value).dump(); }

std::string render_csv(const Value& value) {
  const auto* list = value.as<List>();
  const std::span<const Value> rows = list != nullptr ? std::span(*list) : std::span(&value, 1);
  const auto keys = column_keys(rows);
  std::vector<std::string> cells(keys.begin(), keys.end());
  std::string out = keys.empty() ? "" : join(cells, ",") + '\n';
  for (const Value& row : rows) {
    cells.clear();
    for (const std::string_view key : keys) {
      const Value* cell = row.find(key);
      cells.push_back(cell != nullptr ? csv_cell(*cell) : "");
    }
    out += (keys.empty() ? csv_cell(row) : join(cells, ",")) + '\n';
  }
  return out;
}

}  // namespace ibsh
