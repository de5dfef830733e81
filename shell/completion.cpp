#include "shell/completion.h"

#include <cstdio>
// readline's headers need <cstdio> before them.
#include <readline/readline.h>

#include <algorithm>

#include "base/text.h"
#include "shell/command_words.h"
#include "swig/context.h"

namespace ibsh::shell {
namespace {

/// readline's callbacks carry no data.
Tcl_Interp* completing_interp = nullptr;

std::vector<std::string> candidates_for(const CommandWords& command) {
  const tcl::Held call(
      tcl::make_value(List{"::ibsh::complete", List(command.before.begin(), command.before.end()), command.last}));
  // Without a fabric there are no names; the command itself will say why.
  if (Tcl_EvalObjEx(completing_interp, call.get(), TCL_EVAL_GLOBAL) != TCL_OK) return {};
  auto candidates = tcl::texts_of(tcl::elements_of(Tcl_GetObjResult(completing_interp)));
  std::erase_if(candidates, [](const std::string& candidate) { return candidate != printable(candidate); });
  return candidates;
}

std::string common_start(const std::vector<std::string>& words) {
  const std::string& first = words.front();
  std::size_t length = first.size();
  for (const std::string& word : words) {
    length = std::min(length, static_cast<std::size_t>(std::ranges::mismatch(first, word).in1 - first.begin()));
  }
  const auto is_inside_character = [&] { return (static_cast<unsigned char>(first[length]) & 0xc0U) == 0x80; };
  while (length > 0 && length < first.size() && is_inside_character()) --length;
  return first.substr(0, length);
}

void show(std::vector<std::string> candidates) {
  constexpr std::size_t most_shown = 200;
  const std::size_t hidden = candidates.size() - std::min(candidates.size(), most_shown);
  candidates.resize(candidates.size() - hidden);
  std::string unused_first;
  std::vector<char*> matches{unused_first.data()};
  std::size_t widest = 0;
  for (std::string& candidate : candidates) {
    matches.push_back(candidate.data());
    widest = std::max(widest, display_width(candidate));
  }
  matches.push_back(nullptr);
  rl_display_match_list(matches.data(), static_cast<int>(candidates.size()), static_cast<int>(widest));
  if (hidden > 0) std::fprintf(rl_outstream, "and %zu more\n", hidden);
  rl_forced_update_display();
}

bool is_node_name(const std::string& word) {
  const model::Fabric* fabric = tcl::Context::of(completing_interp).session->last_fabric();
  return fabric != nullptr && std::ranges::count(fabric->nodes, word, &model::Node::name) > 0;
}

int on_tab(int /*count*/, int /*key*/) {
  const CommandWords command = split_command({rl_line_buffer, static_cast<std::size_t>(rl_point)});
  const std::vector<std::string> candidates = candidates_for(command);
  // A sweep may have drawn its progress over the line.
  rl_clear_visible_line();
  rl_forced_update_display();
  if (candidates.empty()) return rl_ding();
  const std::string common = common_start(candidates);
  if (candidates.size() > 1 && common.size() <= command.last.size()) {
    show(candidates);
    return 0;
  }
  const int start = static_cast<int>(command.last_start);
  rl_delete_text(start, rl_point);
  rl_point = start;
  rl_insert_text(escape_word(common).c_str());
  // A port may follow a node's name.
  const bool may_go_on = common.ends_with('/') || is_node_name(common);
  if (candidates.size() == 1 && !may_go_on) rl_insert_text(" ");
  return 0;
}

}  // namespace

void install_completion(Tcl_Interp* interp) {
  completing_interp = interp;
  rl_sort_completion_matches = 0;
  rl_variable_bind("page-completions", "off");
  for (const char* keymap : {"emacs", "vi-insert"}) rl_bind_key_in_map('\t', on_tab, rl_get_keymap_by_name(keymap));
}

}  // namespace ibsh::shell
