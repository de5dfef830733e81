#pragma once

// A snapshot's JSON, in pieces that are parsed one by one: a tree of the whole would take many times its size.

#include <simdjson.h>

#include <map>

#include "base/value.h"

namespace ibsh::model::snapshot {

using Json = simdjson::dom::element;

class Document {
 public:
  using Members = std::map<std::string, std::string_view, std::less<>>;
  struct Table {
    Members members;  ///< all but `rows`
    std::vector<std::string_view> rows;
  };

  /// Fails for bad syntax, and for more values than the snapshot of any subnet has.
  explicit Document(std::string text);

  /// The element lasts until the next call. Fails for a piece that is larger or deeper than any in a snapshot.
  Json parse(std::string_view piece);
  /// Null if there is no such member.
  Json parse(const Members& object, std::string_view key);

  Members members;  ///< all but the next two
  std::vector<std::string_view> nodes;
  std::vector<Table> readings;

 private:
  void take_apart(simdjson::ondemand::document& document);
  [[noreturn]] void fail_syntax() const;

  std::string text_;
  simdjson::dom::parser parser_;
};

[[noreturn]] void fail_expecting(std::string_view what, Json json);
std::uint64_t number_in(Json json, std::uint64_t least, std::uint64_t most);
std::string_view text_in(Json json);
/// Null if there is no such member.
Json member_of(Json json, std::string_view key);
Value value_in(Json json);

}  // namespace ibsh::model::snapshot
