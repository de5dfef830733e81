#include "model/reading.h"

#include "base/error.h"
#include "base/number.h"

namespace ibsh::model {

std::optional<CounterValue> to_count(const Value& value) {
  if (value.is_unknown()) return std::nullopt;
  if (const auto* count = value.as<std::uint64_t>()) return CounterValue{*count};
  const auto* text = value.as<std::string>();
  const auto least = text != nullptr && text->starts_with(">=") ? try_parse_number(text->substr(2)) : std::nullopt;
  if (!least) fail(ErrorKind::file, "expected a count");
  return CounterValue{*least, true};
}

Value from_count(std::optional<CounterValue> count) {
  if (!count) return {};
  return count->saturated ? Value(fmt::format(">={}", count->count)) : Value(count->count);
}

std::vector<PortNumber> Reading::subjects_in(const Node& node) const {
  if (!applies_to(node)) return {};
  if (!is_of_ports()) return {0};
  if (subject == Subject::down_port && !node.is_switch()) return {};
  if (subject == Subject::linked_port || !node.is_switch()) return node.linked_ports();
  std::vector<PortNumber> all(node.port_count());
  std::iota(all.begin(), all.end(), 1);
  if (subject != Subject::down_port) return all;
  std::erase_if(all, [&](PortNumber number) {
    const Port& port = node.ports[number];
    return port.peer || !port.info || wire::has_link(*port.info);
  });
  return all;
}

const Field* Reading::find_field(std::string_view name) const {
  const auto found = std::ranges::find(fields, name, &Field::name);
  return found == fields.end() ? nullptr : &*found;
}

const Reading* find_reading(Catalog catalog, std::string_view name) {
  for (const Reading* reading : catalog) {
    if (reading->topic.name() == name) return reading;
  }
  return nullptr;
}

Record to_record(const Fabric& fabric, const Reading& reading, PortRef at, const void* row) {
  Record record;
  record.reserve(reading.fields.size() + 4);
  record.push_back({"guid", fabric.nodes[at.node].guid});
  record.push_back({"name", fabric.nodes[at.node].name});
  if (reading.is_of_ports()) record.push_back({"port", at.port});
  std::optional<List> saturated;
  for (const Field& field : reading.fields) {
    if (field.role == Field::Role::time) continue;
    Value value = row != nullptr ? field.get(row) : Value();
    if (field.role == Field::Role::counter) {
      if (!saturated) saturated.emplace();
      if (value.as<std::string>() != nullptr) {
        saturated->emplace_back(field.name);
        value = to_count(value)->count;
      }
    }
    record.push_back({std::string(field.name), std::move(value)});
  }
  if (saturated) record.push_back({"saturated", std::move(*saturated)});
  return record;
}

}  // namespace ibsh::model
