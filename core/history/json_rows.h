#pragma once

// The rows of readings as the file holds them: JSON arrays, in the order of a list of field names.

#include "history/database.h"
#include "model/reading.h"

namespace ibsh::history {

/// Fails, calling the file damaged, unless it is an array.
List list_in(const Database& database, std::string_view json);

template <class Number>
std::optional<Number> number_in(const Value& value) {
  const auto* number = value.as<std::uint64_t>();
  return number != nullptr ? std::optional(static_cast<Number>(*number)) : std::nullopt;
}

/// The names of the fields that are saved.
List layout_of(const model::Reading& reading);
/// A list of the rows in these places, each a list by that layout.
List rows_between(const model::Samples& samples, std::size_t first, std::size_t last);

/// Puts rows back, even if they were saved by a release with other fields.
class RowReader {
 public:
  RowReader(const Database& database, const model::Reading& reading, const List& layout);
  void add(model::Samples& samples, const model::PortKey& key, std::span<const Value> rows) const;

 private:
  const Database* database_;
  std::vector<const model::Field*> fields_;
};

}  // namespace ibsh::history
