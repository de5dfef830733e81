#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "base/ids.h"

namespace ibsh {

class Value;
struct Member;
using List = std::vector<Value>;
using Record = std::vector<Member>;

/// The result of an operation, from which dicts, tables, JSON and CSV derive. By default it is unknown.
class Value {
 public:
  Value();
  template <std::unsigned_integral Unsigned>
  Value(Unsigned number) : Value() {
    content_.emplace<std::conditional_t<std::is_same_v<Unsigned, bool>, bool, std::uint64_t>>(number);
  }
  /// A measurement; a count stays an integer. It is a template so that no signed integer turns into one unasked.
  template <std::same_as<double> Real>
  Value(Real number) : Value() {
    content_.emplace<double>(number);
  }
  Value(std::string text);
  Value(std::string_view text);
  Value(const char* text);
  Value(Guid guid);
  Value(Lid lid);
  Value(List list);
  Value(Record record);
  template <class T>
  Value(const std::optional<T>& maybe) : Value(maybe ? Value(*maybe) : Value()) {}

  Value(const Value& other);
  Value(Value&& other) noexcept;
  Value& operator=(const Value& other);
  Value& operator=(Value&& other) noexcept;
  ~Value();

  bool is_unknown() const { return std::holds_alternative<std::monostate>(content_); }

  /// The content if it is a `T` (bool, std::uint64_t, double, std::string, List or Record), else null.
  template <class T>
  const T* as() const {
    return std::get_if<T>(&content_);
  }

  /// The member of a record with this key, else null.
  const Value* find(std::string_view key) const;

 private:
  std::variant<std::monostate, bool, std::uint64_t, double, std::string, List, Record> content_;
};

struct Member {
  std::string key;
  Value value;
};

/// The name of a code that may not have been read.
template <class T>
Value name_of(const std::optional<T>& maybe) {
  return maybe ? Value(to_string(*maybe)) : Value();
}

}  // namespace ibsh
