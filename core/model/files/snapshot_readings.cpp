#include "model/files/snapshot_readings.h"

#include "base/text.h"
#include "model/files/snapshot_fields.h"

namespace ibsh::model::snapshot {
namespace {

/// A later release's reading, with a declaration that is made from the file.
struct ForeignReading {
  std::vector<std::string> names;
  Reading reading;
  SamplesOf<List> samples{reading};
};

std::shared_ptr<Samples> foreign_samples(const Topic& topic, std::vector<std::string> names) {
  const auto foreign = std::make_shared<ForeignReading>();
  foreign->names = std::move(names);
  foreign->reading = {.topic = topic, .subject = Reading::Subject::port};
  for (std::size_t i = 0; i < foreign->names.size(); ++i) {
    foreign->reading.fields.push_back(
        {.name = foreign->names[i],
         .get = [i](const void* row) { return (*static_cast<const List*>(row))[i]; },
         .set = [](void* row, const Value& value) { static_cast<List*>(row)->push_back(value); }});
  }
  return {foreign, &foreign->samples};
}

std::string_view name_in(Json json) {
  const std::string_view name = text_in(json);
  if (name.empty() || name.size() > 64 ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string_view::npos) {
    fail_expecting("a name of small letters, digits and _", json);
  }
  return name;
}

simdjson::dom::array array_in(Json json) {
  if (!json.is_array()) fail_expecting("an array", json);
  return json.get_array().value();
}

PortKey key_in(simdjson::dom::array cells) {
  if (cells.size() < key_size) fail(ErrorKind::file, "expected a GUID, a port, a plane and a twin");
  const auto guid = try_parse_guid(text_in(cells.at(0).value()));
  if (!guid) fail_expecting("a GUID", cells.at(0).value());
  return {*guid, static_cast<std::uint16_t>(number_in(cells.at(3).value(), 0, UINT16_MAX)),
          static_cast<PortNumber>(number_in(cells.at(1).value(), 0, UINT8_MAX)),
          static_cast<std::uint8_t>(number_in(cells.at(2).value(), 0, UINT8_MAX))};
}

void read_table(Document& document, const Document::Table& table, const Topic& topic, Catalog catalog, Fabric& fabric) {
  if (fabric.readings.contains(topic)) fail(ErrorKind::file, "it is there twice");
  std::vector<std::string> names;
  within("fields", [&] {
    for (const Json each : array_in(document.parse(table.members, "fields"))) {
      const std::string_view name = name_in(each);
      if (names.size() == 500 || std::ranges::count(names, name) > 0) fail_expecting("no further field", each);
      names.emplace_back(name);
    }
  });
  SavedRows rows(catalog, topic, names);
  within("unsupported", [&] {
    for (const Json key : array_in(document.parse(table.members, "unsupported")))
      rows.add_unsupported(key_in(array_in(key)));
  });
  for (std::size_t place = 0; place < table.rows.size(); ++place) {
    try {
      const Json row = document.parse(table.rows[place]);
      const PortKey key = key_in(array_in(row));
      const Value cells = value_in(row);
      rows.add(key, std::span(*cells.as<List>()).subspan(key_size));
    } catch (const Error& error) {
      fail(error.kind(), "rows: {}: {}", place, error.what());
    }
  }
  rows.store_in(fabric);
}

}  // namespace

SavedRows::SavedRows(Catalog catalog, const Topic& topic, const std::vector<std::string>& field_names) {
  const Reading* known = find_reading(catalog, topic.name());
  samples_ = known != nullptr ? known->make_samples(*known) : foreign_samples(topic, field_names);
  for (const std::string& name : field_names) {
    const Field* field = samples_->reading().find_field(name);
    fields_.push_back(field != nullptr && field->set ? field : nullptr);
  }
}

void SavedRows::add(const PortKey& key, std::span<const Value> values) {
  if (values.size() != fields_.size())
    fail(ErrorKind::file, "it has {}, for {}", counted(values.size(), "value"), counted(fields_.size(), "field"));
  void* row = samples_->add_empty(key);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (fields_[i] != nullptr) within(fields_[i]->name, [&] { fields_[i]->set(row, values[i]); });
  }
}

void SavedRows::store_in(Fabric& fabric) {
  samples_->seal();
  std::size_t placed = 0;
  for (NodeId id = 0; id < fabric.nodes.size(); ++id) {
    const std::size_t ports = samples_->reading().is_of_ports() ? fabric.nodes[id].ports.size() : 1;
    for (std::size_t number = 0; number < ports; ++number) {
      const auto [first, last] = samples_->places_of(fabric.key({id, static_cast<PortNumber>(number)}));
      placed += last - first;
    }
  }
  if (placed != samples_->keys().size()) fail(ErrorKind::file, "a row refers to a port that is not in the file");
  fabric.readings[samples_->reading().topic] = samples_;
}

Topic topic_in(Json json) {
  if (name_in(json).size() > Topic::longest) fail_expecting("a shorter name", json);
  return Topic(name_in(json));
}

void read_readings(Document& document, Catalog catalog, Fabric& fabric) {
  if (document.members.contains("readings")) fail_expecting("an array", document.parse(document.members, "readings"));
  for (const Document::Table& table : document.readings) {
    const Topic topic = topic_in(document.parse(table.members, "name"));
    within(topic.name(), [&] { read_table(document, table, topic, catalog, fabric); });
  }
}

}  // namespace ibsh::model::snapshot
