#include "swig/unseen_problems.h"

#include <set>

#include "base/error.h"
#include "base/text.h"

namespace ibsh::tcl {

UnseenProblems& UnseenProblems::of_process() {
  static UnseenProblems problems;
  return problems;
}

void UnseenProblems::add(std::string_view command, std::span<const commands::Problem> problems) {
  for (const commands::Problem& problem : problems) commands_.try_emplace(problem.describe(), command);
}

void UnseenProblems::mark_seen(std::span<const commands::Problem> problems) {
  for (const commands::Problem& problem : problems) commands_.erase(problem.describe());
}

std::optional<std::string> UnseenProblems::describe() const {
  constexpr std::size_t most_named = 4;
  if (commands_.empty()) return std::nullopt;
  std::set<std::string> names;
  std::vector<std::string> missed;
  for (const auto& [description, command] : commands_) {
    names.insert(fmt::format("`ib {}`", command));
    if (missed.size() < most_named) missed.push_back(description);
  }
  if (commands_.size() > most_named) missed.push_back(fmt::format("and {} more", commands_.size() - most_named));
  return fmt::format("the script used a partial result of {} without asking `ib problems`. It missed: {}",
                     join(std::vector(names.begin(), names.end()), ", "), join(missed, "; "));
}

}  // namespace ibsh::tcl
