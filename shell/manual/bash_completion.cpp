#include "attributes/attribute.h"
#include "base/text.h"
#include "commands/dispatch.h"
#include "sa/fields.h"
#include "shell/manual/pages.h"
#include "shell/options.h"

namespace ibsh::shell {
namespace {

using commands::Parameter;
using Words = std::vector<std::string>;

constexpr std::string_view logic = R"bash(	)
	# shellcheck disable=SC2034
	local cur prev words cword
	_get_comp_words_by_ref -n =: cur prev words cword
	local scope=ibsh place=0 word i
	for ((i = 1; i < cword; i++)); do
		word=${words[i]}
		[[ $scope == ibsh ]] || word=${word/#--/-}
		if [[ -n ${next["$scope $word"]+set} && $word == -* ]]; then
			((++i < cword)) || place=$word
		elif [[ $word != -* && $place == 0 && -n ${next["$scope $word -"]+set} ]]; then
			scope+=" $word"
		elif [[ $word != -* ]]; then
			((++place))
		fi
	done
	[[ $cur != -* || $place == -* ]] || place=-
	[[ $cur != --* || $scope == ibsh ]] || local dash=-
	mapfile -t COMPREPLY < <(compgen -P "${dash-}" -W "${next["$scope $place"]-}" -- "${cur#"${dash-}"}")
}
complete -o default -F _ibsh ibsh
)bash";

Words choices_in(std::string_view text) {
  const auto choices = split(text, '|');
  return choices.size() > 1 ? Words(choices.begin(), choices.end()) : Words();
}

Words words_for(const Parameter& parameter) {
  if (parameter.kind == Parameter::Kind::attribute) return attributes::attribute_names();
  if (parameter.kind == Parameter::Kind::record) return sa::record_names();
  if (parameter.kind == Parameter::Kind::command) return commands::command_words();
  return parameter.kind == Parameter::Kind::choice ? choices_in(parameter.name) : Words();
}

std::string rule(std::string_view scope, std::string_view place, const Words& words) {
  return fmt::format("\t\t['{} {}']='{}'\n", scope, place, join(words, " "));
}

std::string rules_of(const commands::Command& command) {
  const std::string scope = fmt::format("ibsh {}", command.name);
  std::string rules;
  Words names;
  for (const auto& options : {std::span(command.options), commands::common_options()}) {
    for (const commands::Option& option : options) {
      names.push_back(fmt::format("-{}", option.name));
      if (!option.value_name.empty()) rules += rule(scope, names.back(), choices_in(option.value_name));
    }
  }
  for (std::size_t place = 0; place < command.parameters.size(); ++place) {
    const Words words = words_for(command.parameters[place]);
    if (!words.empty()) rules += rule(scope, std::to_string(place), words);
  }
  return rules + rule(scope, "-", names);
}

}  // namespace

std::string bash_completion() {
  std::string text = R"(# shellcheck shell=bash
# Node names are not offered, so that Tab sends no MAD.
_ibsh() {
	# What may come at a numbered place, after an option that takes a value, or after a dash.
	local -A next=(
)";
  Words names;
  for (const FlagHelp& flag : flag_helps()) {
    for (const std::string& name : flag.names) {
      if (flag.needs_value) text += rule("ibsh", name, choices_in(flag.value_name));
      names.push_back(name);
    }
  }
  text += rule("ibsh", "-", names) + rule("ibsh", "0", commands::command_words());
  for (const std::string& group : commands::command_words()) {
    const Words members = commands::command_words(group);
    if (!members.empty()) text += rule("ibsh " + group, "0", members) + rule("ibsh " + group, "-", {"-help"});
  }
  for (const commands::Command& command : commands::all_commands()) text += rules_of(command);
  return text.append(logic);
}

}  // namespace ibsh::shell
