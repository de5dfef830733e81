#include "base/text.h"
#include "commands/attributes/attribute.h"
#include "commands/link_guard.h"

namespace ibsh::commands {
namespace {

constexpr Option in_option{"in", "PORT", "sl2vl on a switch: only the table of this input port"};
constexpr Option id_option{"id", "NUMBER", "raw: the attribute's number"};
constexpr Option modifier_option{"modifier", "NUMBER", "raw: the attribute modifier"};

Result access(Session& session, const Arguments& arguments, std::vector<Change> changes) {
  const std::string& name = arguments.words[0];
  const Attribute* attribute = find_attribute(name);
  if (attribute == nullptr) {
    const std::string near = suggest(name, attribute_names());
    fail(ErrorKind::usage, "there is no attribute {}{}", quote(name),
         near.empty() ? "; use one of " + join(attribute_names(), ", ") : near);
  }
  for (const auto& [option, owner] : {std::pair(in_option, "sl2vl"), {id_option, "raw"}, {modifier_option, "raw"}}) {
    if (arguments.has(option.name) && attribute->name != owner)
      fail(ErrorKind::usage, "-{} is only for {}", option.name, owner);
  }
  if (!changes.empty() && attribute->settable.empty())
    fail(ErrorKind::usage, "nothing in {} can be set", attribute->name);
  const Device device = locate(session, arguments.words[1], changes.empty() ? Purpose::read : Purpose::change);
  return attribute->access({session, *attribute, device, arguments, std::move(changes)});
}

Result get(Session& session, const Arguments& arguments) { return access(session, arguments, {}); }

Result set(Session& session, const Arguments& arguments) {
  session.require_writable();
  if (arguments.words.size() % 2 != 0)
    fail(ErrorKind::usage, "each field needs one value: use ib set ATTRIBUTE TARGET FIELD VALUE...");
  std::vector<Change> changes;
  for (std::size_t i = 2; i < arguments.words.size(); i += 2) {
    const std::string field = lowercase(arguments.words[i]);
    // What follows the = may be a key, so it is not repeated.
    if (const std::size_t equals = field.find('='); equals != std::string::npos) {
      fail(ErrorKind::usage, "put a space between {} and its value, not =", quote(field.substr(0, equals)));
    }
    if (std::ranges::count(changes, field, &Change::field) > 0)
      fail(ErrorKind::usage, "{} is given twice", quote(field));
    changes.push_back({field, arguments.words[i + 1]});
  }
  return access(session, arguments, std::move(changes));
}

}  // namespace

const std::vector<Attribute>& attributes() {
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
  for (const Attribute& attribute : attributes()) names.emplace_back(attribute.name);
  return names;
}

const Attribute* find_attribute(std::string_view name) {
  const std::string lower = lowercase(name);
  const auto found = std::ranges::find_if(attributes(), [&](const Attribute& attribute) {
    return attribute.name == lower || std::ranges::count(attribute.aliases, lower) > 0;
  });
  return found == attributes().end() ? nullptr : &*found;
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

std::vector<Command> attribute_commands() {
  const Parameter attribute{"ATTRIBUTE", Parameter::Kind::attribute};
  const Parameter target{"TARGET", Parameter::Kind::target};
  return {
      {"get",
       {attribute, target},
       {in_option, id_option, modifier_option, {"show-keys", "", "include the M_Key, SM_Key or CC_Key"}},
       "Read a subnet management or congestion control attribute, decoded",
       "A switch without /PORT stands for its port 0.",
       "ib get portinfo leaf2/5",
       get},
      {"set",
       {attribute, target, {"FIELD VALUE", Parameter::Kind::field_value_pairs, Parameter::Count::at_least_one}},
       {in_option, id_option, modifier_option, force_option},
       "Change fields of an attribute",
       "It reads the attribute, changes only what is named, and returns what the device then has; it fails if that is "
       "not what was written. The SM may undo a change at its next sweep.",
       "ib set portinfo leaf2/5 hoq_life 18",
       set},
  };
}

}  // namespace ibsh::commands
