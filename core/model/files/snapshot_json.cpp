#include "model/files/snapshot_json.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"

namespace ibsh::model::snapshot {
namespace {

namespace ondemand = simdjson::ondemand;

constexpr std::size_t most_depth = 16;
constexpr std::size_t most_values = 40'000'000;
constexpr std::size_t most_pieces = 4'000'000;
constexpr std::size_t most_members = 1000;
constexpr std::size_t longest_piece = std::size_t{64} << 20U;
constexpr std::size_t longest_text = std::size_t{1} << 20U;

void require_at_most(std::size_t count, std::size_t most) {
  if (count > most) fail(ErrorKind::file, "it holds more values than the snapshot of any subnet");
}

void add_pieces(ondemand::value array, std::vector<std::string_view>& pieces) {
  for (ondemand::value each : array.get_array()) {
    pieces.push_back(simdjson::to_json_string(each));
    require_at_most(pieces.size(), most_pieces);
  }
}

/// Gives `take_array` each member that is an array, and keeps the text of those that it leaves.
template <class Take>
void split_object(ondemand::object object, Document::Members& members, Take take_array) {
  for (auto member : object) {
    const std::string key(member.unescaped_key().value());
    ondemand::value value = member.value();
    if (value.type() == ondemand::json_type::array && take_array(key, value)) continue;
    members[key] = simdjson::to_json_string(value);
    require_at_most(members.size(), most_members);
  }
}

}  // namespace

Document::Document(std::string text) : text_(std::move(text)) {
  require_at_most(static_cast<std::size_t>(std::ranges::count_if(
                      text_, [](char c) { return c == ',' || c == ':' || c == '[' || c == '{'; })),
                  most_values);
  text_.reserve(text_.size() + simdjson::SIMDJSON_PADDING);
  if (parser_.allocate(0, most_depth) != simdjson::SUCCESS) throw std::bad_alloc();
  try {
    ondemand::parser splitter;
    ondemand::document document = splitter.iterate(std::string_view(text_), text_.capacity());
    take_apart(document);
  } catch (const simdjson::simdjson_error&) {
    fail_syntax();
  }
}

void Document::take_apart(ondemand::document& document) {
  const auto take_table = [this](ondemand::value object) {
    Table& table = readings.emplace_back();
    require_at_most(readings.size(), most_members);
    split_object(object.get_object(), table.members, [&](std::string_view key, ondemand::value array) {
      if (key == "rows") add_pieces(array, table.rows);
      return key == "rows";
    });
  };
  split_object(document.get_object(), members, [&](std::string_view key, ondemand::value array) {
    if (key == "nodes") add_pieces(array, nodes);
    if (key != "readings") return key == "nodes";
    for (ondemand::value table : array.get_array()) take_table(table);
    return true;
  });
  if (document.current_location().error() == simdjson::SUCCESS) fail_syntax();
}

Json Document::parse(std::string_view piece) {
  require_at_most(piece.size(), longest_piece);
  Json json;
  const simdjson::error_code error = parser_.parse(piece.data(), piece.size()).get(json);
  if (error == simdjson::DEPTH_ERROR) fail(ErrorKind::file, "it is nested too deeply to be a snapshot");
  if (error != simdjson::SUCCESS) fail_syntax();
  return json;
}

Json Document::parse(const Members& object, std::string_view key) {
  const auto found = object.find(key);
  return parse(found != object.end() ? found->second : "null");
}

/// The fast parser does not tell where it stopped.
void Document::fail_syntax() const {
  try {
    std::ignore = nlohmann::json::parse(text_, [](int depth, auto&&...) {
      if (std::cmp_greater(depth, most_depth)) fail(ErrorKind::file, "it is nested too deeply to be a snapshot");
      return false;
    });
  } catch (const nlohmann::json::parse_error& error) {
    if (error.byte > text_.size()) fail(ErrorKind::file, "it ends too early; is it cut short?");
    fail(ErrorKind::file, "it is no valid JSON at line {}",
         std::ranges::count(std::string_view(text_).substr(0, error.byte), '\n') + 1);
  } catch (const nlohmann::json::out_of_range&) {
    fail(ErrorKind::file, "it has a number that is too large");
  }
  fail(ErrorKind::file, "it has a number that is too large for 64 bits, or a reading that is no object");
}

void fail_expecting(std::string_view what, Json json) {
  if (json.is_null()) fail(ErrorKind::file, "{} is missing", what);
  if (json.is_array() || json.is_object())
    fail(ErrorKind::file, "expected {}, not an {}", what, json.is_array() ? "array" : "object");
  fail(ErrorKind::file, "expected {}, not {}", what,
       quote(json.is_string() ? std::string(json.get_string().value()) : simdjson::minify(json)));
}

std::uint64_t number_in(Json json, std::uint64_t least, std::uint64_t most) {
  std::uint64_t number = 0;
  if (json.get(number) != simdjson::SUCCESS || number < least || number > most)
    fail_expecting(fmt::format("a number from {} to {}", least, most), json);
  return number;
}

std::string_view text_in(Json json) {
  if (!json.is_string()) fail_expecting("text", json);
  const std::string_view text = json.get_string().value();
  if (text.size() > longest_text) fail(ErrorKind::file, "it holds a longer text than any snapshot");
  return text;
}

Json member_of(Json json, std::string_view key) {
  static simdjson::dom::parser parser;
  static const Json absent = parser.parse(std::string("null")).value();
  if (!json.is_object()) fail_expecting("an object", json);
  Json member;
  return json.at_key(key).get(member) == simdjson::SUCCESS ? member : absent;
}

Value value_in(Json json) {
  constexpr std::size_t most_items = 1000;
  if (json.is_uint64()) return json.get_uint64().value();
  if (json.is_number()) return json.get_double().value();
  if (json.is_string()) return text_in(json);
  if (json.is_bool()) return json.get_bool().value();
  if (json.is_null()) return {};
  if (!json.is_array()) fail_expecting("a number, text or an array", json);
  const simdjson::dom::array array = json.get_array().value();
  require_at_most(array.size(), most_items);
  List items;
  items.reserve(array.size());
  for (const Json item : array) items.push_back(value_in(item));
  return items;
}

}  // namespace ibsh::model::snapshot
