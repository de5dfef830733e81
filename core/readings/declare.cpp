#include "readings/declare.h"

#include "base/text.h"
#include "readings/catalog.h"

namespace ibsh::readings {
namespace {

const Entry* last_entry = nullptr;

template <class T>
const T& expect(const Value& value, std::string_view what) {
  const T* content = value.as<T>();
  if (content == nullptr) fail(ErrorKind::file, "expected {}", what);
  return *content;
}

}  // namespace

Entry::Entry(Declaration (*declare)()) noexcept : declare_(declare), next_(std::exchange(last_entry, this)) {}

const std::vector<Declaration>& Entry::all() {
  static const std::vector<Declaration> declarations = [] {
    std::map<model::Topic, const Entry*> by_name;
    for (const Entry* entry = last_entry; entry != nullptr; entry = entry->next_)
      by_name[entry->declare_().reading.topic] = entry;
    std::vector<Declaration> declared;
    declared.reserve(by_name.size());
    for (const auto& named : by_name) declared.push_back(named.second->declare_());
    return declared;
  }();
  return declarations;
}

model::Catalog catalog() {
  static const std::vector<const model::Reading*> readings = [] {
    std::vector<const model::Reading*> all;
    for (const Declaration& declaration : Entry::all()) all.push_back(&declaration.reading);
    return all;
  }();
  return readings;
}

model::Topics all_topics() {
  model::Topics topics;
  for (const model::Reading* reading : catalog()) topics.insert(reading->topic);
  return topics;
}

const model::Reading& reading_named(std::string_view name) {
  if (const model::Reading* reading = find_reading(catalog(), lowercase(name))) return *reading;
  std::vector<std::string> names;
  for (const model::Reading* reading : catalog()) names.push_back(to_string(reading->topic));
  fail(ErrorKind::usage, "there is no reading {}; use {}", quote(name), join(names, ", "));
}

void Codec::decode(const Value& value, bool& flag) { flag = expect<bool>(value, "true or false"); }
void Codec::decode(const Value& value, std::string& text) { text = printable(expect<std::string>(value, "text")); }

void Codec::decode(const Value& value, double& number) {
  const auto* whole = value.as<std::uint64_t>();
  number = whole != nullptr ? static_cast<double>(*whole) : expect<double>(value, "a number");
}

void Codec::decode(const Value& value, Guid& guid) {
  const auto parsed = try_parse_guid(expect<std::string>(value, "a GUID"));
  if (!parsed) fail(ErrorKind::file, "expected a GUID");
  guid = *parsed;
}

void Codec::decode(const Value& value, FirmwareVersion& version) {
  const auto parsed = try_parse_firmware_version(expect<std::string>(value, "a firmware version"));
  if (!parsed) fail(ErrorKind::file, "expected a firmware version");
  version = *parsed;
}

void Codec::decode(const Value& value, model::CounterValue& count) {
  if (value.is_unknown()) fail(ErrorKind::file, "expected a count");
  count = *model::to_count(value);
}

void Codec::decode(const Value& value, model::Timestamp& time) {
  time = model::Timestamp(std::chrono::milliseconds(number_in(value, all_ones(43))));
}

std::uint64_t Codec::number_in(const Value& value, std::uint64_t most) {
  const auto* number = value.as<std::uint64_t>();
  if (number == nullptr || *number > most) fail(ErrorKind::file, "expected a number from 0 to {}", most);
  return *number;
}

std::uint8_t Codec::code_in(const Value& value, std::string (*name_of_code)(std::uint8_t)) {
  const auto& name = expect<std::string>(value, "text");
  for (unsigned code = 0; code <= all_ones(8); ++code) {
    if (name_of_code(static_cast<std::uint8_t>(code)) == name) return static_cast<std::uint8_t>(code);
  }
  fail(ErrorKind::file, "expected a name that this ibsh knows, not {}", quote(name));
}

std::span<const Value> Codec::items_in(const Value& value) {
  if (value.is_unknown()) return {};
  return expect<List>(value, "an array");
}

}  // namespace ibsh::readings
