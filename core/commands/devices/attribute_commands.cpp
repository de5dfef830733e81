#include "attributes/attribute.h"
#include "base/text.h"
#include "commands/targets.h"

namespace ibsh::commands {
namespace {

using attributes::Change;

constexpr Option in_option{"in", "PORT", "sl2vl on a switch: only the table of this input port"};
constexpr Option id_option{"id", "NUMBER", "raw: the attribute's number"};
constexpr Option modifier_option{"modifier", "NUMBER", "raw: the attribute modifier"};

Result access_attribute(Session& session, const Arguments& arguments, std::vector<Change> changes) {
  const std::string& name = arguments.words[0];
  const attributes::Attribute* attribute = attributes::find_attribute(name);
  if (attribute == nullptr) {
    const std::string near = suggest(name, attributes::attribute_names());
    fail(ErrorKind::usage, "there is no attribute {}{}", quote(name),
         near.empty() ? "; use one of " + join(attributes::attribute_names(), ", ") : near);
  }
  for (const auto& [option, owner] : {std::pair(in_option, "sl2vl"), {id_option, "raw"}, {modifier_option, "raw"}}) {
    if (arguments.has(option.name) && attribute->name != owner)
      fail(ErrorKind::usage, "-{} is only for {}", option.name, owner);
  }
  if (!changes.empty() && attribute->settable.empty())
    fail(ErrorKind::usage, "nothing in {} can be set", attribute->name);
  const Device device = locate(session, arguments.words[1], changes.empty() ? Purpose::read : Purpose::change);
  const attributes::Options options{arguments.has(force_option.name), arguments.has("show-keys"),
                                    arguments.option(in_option.name), arguments.option(id_option.name),
                                    arguments.option(modifier_option.name)};
  attributes::View view = attribute->access({context_of(session), *attribute, device, options, std::move(changes)});
  return {std::move(view.value), std::move(view.problems), std::move(view.summary)};
}

Result get_attribute(Session& session, const Arguments& arguments) {
  return run_on_each(session, arguments, 1, Purpose::read,
                     [](Session& same, const Arguments& one) { return access_attribute(same, one, {}); });
}

Result set_attribute(Session& session, const Arguments& arguments) {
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
  return access_attribute(session, arguments, std::move(changes));
}

}  // namespace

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
       get_attribute},
      {"set",
       {attribute, target, {"FIELD VALUE", Parameter::Kind::field_value_pairs, Parameter::Count::at_least_one}},
       {in_option, id_option, modifier_option, force_option},
       "Change fields of an attribute",
       "It reads the attribute, changes only what is named, and returns what the device then has; it fails if that is "
       "not what was written. The SM may undo a change at its next sweep.",
       "ib set portinfo leaf2/5 hoq_life 18",
       set_attribute},
  };
}

}  // namespace ibsh::commands
