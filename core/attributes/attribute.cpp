#include "attributes/attribute.h"

#include "base/text.h"

namespace ibsh::attributes {

const std::vector<Attribute>& catalog() {
  static const std::vector<Attribute> table = [] {
    std::vector<Attribute> all;
    for (const auto family : {node_attributes, port_attributes, table_attributes, congestion_attributes})
      std::ranges::move(family(), std::back_inserter(all));
    for (Attribute& attribute : all) {
      for (const Field& field : attribute.fields) {
        if (field.access != Field::Access::read_only) attribute.settable.emplace_back(field.name);
      }
    }
    return all;
  }();
  return table;
}

std::vector<std::string> attribute_names() {
  std::vector<std::string> names;
  for (const Attribute& attribute : catalog()) names.emplace_back(attribute.name);
  return names;
}

const Attribute* find_attribute(std::string_view name) {
  const std::string lower = lowercase(name);
  const auto found = std::ranges::find_if(catalog(), [&](const Attribute& attribute) {
    return attribute.name == lower || std::ranges::count(attribute.aliases, lower) > 0;
  });
  return found == catalog().end() ? nullptr : &*found;
}

void require_switch(const AttributeCall& call) {
  if (!call.device.is_switch())
    fail(ErrorKind::target, "{} is no switch, so it has no {}", call.device.smp.label(), call.attribute.name);
}

void fail_unknown_field(const Attribute& attribute, const Change& change) {
  if (std::ranges::count(attribute.fields, change.field, &Field::name) > 0) {
    fail(ErrorKind::usage, "{} can be read but not set; `help {}` lists what can", change.field, attribute.name);
  }
  const std::string near = suggest(change.field, attribute.settable);
  fail(ErrorKind::usage, "{} has no field {} to set{}", attribute.name, quote(change.field),
       near.empty() ? fmt::format("; `help {}` lists them", attribute.name) : near);
}

}  // namespace ibsh::attributes
