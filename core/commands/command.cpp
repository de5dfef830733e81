#include "commands/command.h"

#include <cctype>

#include "base/text.h"
#include "model/target.h"

namespace ibsh::commands {
namespace {

using Count = Parameter::Count;

/// "format" for `-format`, `--format` and `--format=json`; empty for a word that is no option.
std::string_view option_name(std::string_view word) {
  const std::size_t dashes = word.find_first_not_of('-');
  if (dashes == 0 || dashes > 2 || std::isalpha(static_cast<unsigned char>(word[dashes])) == 0) return {};
  return word.substr(dashes, word.find('=') - dashes);
}

[[noreturn]] void fail_unknown_option(const Command& command, std::string_view word) {
  std::vector<std::string> known;
  for (const auto& options : {std::span(command.options), common_options()}) {
    for (const Option& option : options) known.push_back(fmt::format("-{}", option.name));
  }
  fail(ErrorKind::usage,
       "`ib {}` has no option {}; it has {}. ibsh's own options go before the command, and -- "
       "before a name that starts with a dash",
       command.name, quote(word.substr(0, word.find('='))), join(known, ", "));
}

void check_words(const Command& command, const std::vector<std::string>& words) {
  std::size_t least = 0;
  bool is_open_ended = false;
  for (const Parameter& parameter : command.parameters) {
    if (parameter.count == Count::one || parameter.count == Count::at_least_one) ++least;
    is_open_ended |= parameter.count == Count::any || parameter.count == Count::at_least_one;
  }
  if (words.size() < least || (!is_open_ended && words.size() > command.parameters.size())) {
    fail(ErrorKind::usage, "too {} arguments: use {}", words.size() < least ? "few" : "many", command.usage());
  }
  for (std::size_t i = 0; i < std::min(words.size(), command.parameters.size()); ++i) {
    const Parameter& parameter = command.parameters[i];
    if (parameter.kind == Parameter::Kind::choice && std::ranges::count(split(parameter.name, '|'), words[i]) == 0) {
      fail(ErrorKind::usage, "{} is not one of {}", quote(words[i]), parameter.name);
    }
  }
}

void check_choices(const Command& command, const Arguments& arguments) {
  for (const Option& option : command.options) {
    const auto choices = split(option.value_name, '|');
    const bool is_choice = choices.size() > 1 && option.value_name == lowercase(option.value_name);
    for (const std::string& value : arguments.values(option.name)) {
      if (is_choice && std::ranges::count(choices, value) == 0)
        fail(ErrorKind::usage, "-{}: {} is not one of {}", option.name, quote(value), option.value_name);
    }
  }
}

/// A second value never replaces the first unseen, but for -format, where that loses nothing.
void add_value(Arguments& arguments, const Option& option, std::string value) {
  if (option.name == "format") arguments.options.erase(option.name);
  const std::vector<std::string> earlier = arguments.values(option.name);
  if (std::ranges::count(earlier, value) > 0) return;
  if (!earlier.empty() && !option.repeats)
    fail(ErrorKind::usage, "-{} is given twice, and takes one value", option.name);
  arguments.options.emplace(option.name, std::move(value));
}

}  // namespace

std::span<const Option> common_options() {
  static constexpr std::array<Option, 2> options{{
      {"format", "table|json|csv", "return the result as text in this format"},
      {"help", "", "show the command's help"},
  }};
  return options;
}

std::optional<std::string> Arguments::option(std::string_view name) const {
  const auto found = options.find(name);
  return found == options.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::string> Arguments::values(std::string_view name) const {
  std::vector<std::string> all;
  for (auto [each, end] = options.equal_range(name); each != end; ++each) all.push_back(each->second);
  return all;
}

std::string Command::usage() const {
  std::string text = fmt::format("ib {}", name);
  for (const Parameter& parameter : parameters) {
    const bool is_optional = parameter.count == Count::optional || parameter.count == Count::any;
    const bool repeats = parameter.count == Count::any || parameter.count == Count::at_least_one;
    text += fmt::format(" {0}{1}{2}{0}", is_optional ? "?" : "", parameter.name, repeats ? "..." : "");
  }
  for (const Option& option : options) {
    text += fmt::format(" ?-{}{}{}?", option.name, option.value_name.empty() ? "" : " ", option.value_name);
  }
  return text;
}

const Option* Command::find_option(std::string_view word) const {
  for (const auto& list : {std::span(options), common_options()}) {
    const auto found = std::ranges::find(list, option_name(word), &Option::name);
    if (found != list.end()) return &*found;
  }
  return nullptr;
}

Arguments Command::parse(std::span<const std::string> words, const model::Fabric* fabric) const {
  Arguments arguments;
  bool takes_options = true;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    const bool is_dashed = takes_options && (word == "--" || !option_name(word).empty());
    const bool is_name = is_dashed && fabric != nullptr && !model::find_named(*fabric, word).empty();
    const Option* option = is_dashed ? find_option(word) : nullptr;
    const std::size_t equals = word.find('=');
    if (is_name && (option != nullptr || word == "--")) {
      fail(ErrorKind::ambiguous, "{0} is an option, and also the name of a node: write name:{1} for the node{2}",
           quote(word), printable(word), option != nullptr ? ", or the option with the other number of dashes" : "");
    } else if (!is_dashed || is_name) {
      arguments.words.push_back(word);
    } else if (word == "--") {
      takes_options = false;
    } else if (option == nullptr) {
      fail_unknown_option(*this, word);
    } else if (option->value_name.empty()) {
      if (equals != std::string::npos) fail(ErrorKind::usage, "-{} takes no value", option->name);
      add_value(arguments, *option, "");
    } else if (equals == std::string::npos && i + 1 == words.size()) {
      fail(ErrorKind::usage, "-{} needs a value: {}", option->name, option->value_name);
    } else {
      add_value(arguments, *option, equals != std::string::npos ? word.substr(equals + 1) : words[++i]);
    }
  }
  if (arguments.has("help")) return arguments;
  check_words(*this, arguments.words);
  check_choices(*this, arguments);
  return arguments;
}

}  // namespace ibsh::commands
