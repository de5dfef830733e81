#include "base/value.h"

#include <algorithm>

namespace ibsh {

Value::Value() = default;
Value::Value(std::string text) : content_(std::move(text)) {}
Value::Value(std::string_view text) : content_(std::string(text)) {}
Value::Value(const char* text) : content_(std::string(text)) {}
Value::Value(Guid guid) : content_(to_string(guid)) {}
Value::Value(Lid lid) : content_(std::uint64_t{lid.value}) {}
Value::Value(List list) : content_(std::move(list)) {}
Value::Value(Record record) : content_(std::move(record)) {}
Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value& Value::operator=(const Value& other) = default;
Value& Value::operator=(Value&& other) noexcept = default;
Value::~Value() = default;

const Value* Value::find(std::string_view key) const {
  const auto* record = as<Record>();
  if (record == nullptr) return nullptr;
  const auto member = std::ranges::find(*record, key, &Member::key);
  return member == record->end() ? nullptr : &member->value;
}

}  // namespace ibsh
