#include "attributes/attribute.h"
#include "base/text.h"
#include "checks/finding.h"
#include "commands/dispatch.h"
#include "model/names.h"
#include "sa/fields.h"
#include "wire/pma_attributes.h"

namespace ibsh::commands {
namespace {

using Words = std::vector<std::string>;

Words choices_in(std::string_view text) {
  const auto choices = split(text, '|');
  return choices.size() > 1 ? Words(choices.begin(), choices.end()) : Words();
}

Words option_words(const Command& command, std::string_view start) {
  Words words;
  for (const auto& options : {std::span(command.options), common_options()}) {
    for (const Option& option : options)
      words.push_back(fmt::format("{}{}", start.starts_with("--") ? "--" : "-", option.name));
  }
  return words;
}

Words target_words(Session& session, std::string_view start) {
  const model::Fabric& fabric = session.last_fabric() != nullptr ? *session.last_fabric() : session.sweep();
  Words words;
  for (const model::Node& node : fabric.nodes) {
    words.push_back(node.name);
    const std::string short_name = model::short_name(node);
    if (short_name != node.name) words.push_back(short_name);
    for (unsigned port = 1; start.starts_with(short_name + '/') && port <= node.port_count(); ++port) {
      words.push_back(model::panel_name(node, static_cast<PortNumber>(port)));
    }
    if (!start.starts_with(node.name + '/')) continue;
    for (unsigned port = 1; port <= node.port_count(); ++port) words.push_back(fmt::format("{}/{}", node.name, port));
  }
  return words;
}

Words counter_words() {
  Words words;
  for (const wire::Counter& counter : wire::counters()) words.emplace_back(counter.name);
  return words;
}

/// `given` is the attribute, the target, and the fields and values so far.
Words field_words(const Words& given) {
  const attributes::Attribute* attribute = attributes::find_attribute(given.front());
  if (attribute == nullptr) return {};
  if (given.size() % 2 == 0) return attribute->settable;
  const auto field = std::ranges::find(attribute->fields, given.back(), &attributes::Field::name);
  return field == attribute->fields.end() ? Words() : field->codec.words;
}

/// `given` is the record, and the fields and values so far.
Words record_field_words(Session& session, const Words& given, std::string_view start) {
  const sa::RecordView* view = sa::find_record(given.front());
  if (view == nullptr) return {};
  if (given.size() % 2 != 0) return view->field_names();
  const sa::RecordField* field = view->find_field(given.back());
  if (field == nullptr) return {};
  const bool is_port = field->kind == sa::RecordField::Kind::lid || field->kind == sa::RecordField::Kind::gid;
  return is_port ? target_words(session, start) : field->codec.words;
}

Words topic_words(const Words& given) {
  if (!given.empty() && given.back() != "ib") return command_words(given.back());
  Words words = command_words();
  std::ranges::move(attributes::attribute_names(), std::back_inserter(words));
  std::ranges::move(checks::built_in_codes(), std::back_inserter(words));
  words.emplace_back("targets");
  return words;
}

}  // namespace

Words complete(Session& session, std::span<const std::string> words, std::string_view start) {
  const Command* command = take_command(words);
  if (command == nullptr) return words.size() > 1 ? Words() : command_words(words.empty() ? "" : words[0]);

  Words given;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const Option* option = command->find_option(words[i]);
    if (option == nullptr) {
      given.push_back(words[i]);
    } else if (!option->value_name.empty() && words[i].find('=') == std::string::npos) {
      if (++i == words.size())
        return option->value_name == "CODES" ? checks::built_in_codes() : choices_in(option->value_name);
    }
  }
  const auto& parameters = command->parameters;
  const bool last_repeats = !parameters.empty() && parameters.back().count >= Parameter::Count::any;
  if (start.starts_with('-') || (given.size() >= parameters.size() && !last_repeats))
    return option_words(*command, start);

  const Parameter& parameter = parameters[std::min(given.size(), parameters.size() - 1)];
  switch (parameter.kind) {
    case Parameter::Kind::target: return target_words(session, start);
    case Parameter::Kind::attribute: return attributes::attribute_names();
    case Parameter::Kind::field_value_pairs: return field_words(given);
    case Parameter::Kind::counter: return counter_words();
    case Parameter::Kind::command: return topic_words(given);
    case Parameter::Kind::choice: return choices_in(parameter.name);
    case Parameter::Kind::record: return sa::record_names();
    case Parameter::Kind::record_fields: return record_field_words(session, given, start);
    case Parameter::Kind::text: break;
  }
  return {};
}

}  // namespace ibsh::commands
