#include "history/json_rows.h"

#include "model/files/snapshot_json.h"

namespace ibsh::history {

List list_in(const Database& database, std::string_view json) {
  static simdjson::dom::parser parser;
  simdjson::dom::array array;
  if (json.empty() || parser.parse(json.data(), json.size()).get(array) != simdjson::SUCCESS)
    database.fail_damaged("a row is no JSON array");
  List list;
  list.reserve(array.size());
  try {
    for (const model::snapshot::Json item : array) list.push_back(model::snapshot::value_in(item));
  } catch (const Error& error) {
    database.fail_damaged(error.what());
  }
  return list;
}

List layout_of(const model::Reading& reading) {
  List names;
  for (const model::Field& field : reading.fields) {
    if (field.set) names.emplace_back(field.name);
  }
  return names;
}

List rows_between(const model::Samples& samples, std::size_t first, std::size_t last) {
  List rows;
  for (std::size_t place = first; place < last; ++place) {
    List row;
    row.reserve(samples.reading().fields.size());
    for (const model::Field& field : samples.reading().fields) {
      if (field.set) row.push_back(field.get(samples.row(place)));
    }
    rows.emplace_back(std::move(row));
  }
  return rows;
}

RowReader::RowReader(const Database& database, const model::Reading& reading, const List& layout)
    : database_(&database) {
  for (const Value& name : layout) {
    const model::Field* field =
        name.as<std::string>() != nullptr ? reading.find_field(*name.as<std::string>()) : nullptr;
    fields_.push_back(field != nullptr && field->set ? field : nullptr);
  }
}

void RowReader::add(model::Samples& samples, const model::PortKey& key, std::span<const Value> rows) const {
  for (const Value& each : rows) {
    const List* values = each.as<List>();
    if (values == nullptr || values->size() != fields_.size()) database_->fail_damaged("a row has the wrong length");
    void* row = samples.add_empty(key);
    try {
      for (std::size_t i = 0; i < fields_.size(); ++i) {
        if (fields_[i] != nullptr) fields_[i]->set(row, (*values)[i]);
      }
    } catch (const Error& error) {
      database_->fail_damaged(error.what());
    }
  }
}

}  // namespace ibsh::history
