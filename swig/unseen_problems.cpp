#include "swig/unseen_problems.h"

#include <set>

#include "base/error.h"
#include "base/text.h"

namespace ibsh::tcl {

UnseenProblems& UnseenProblems::of_process() {
  static UnseenProblems problems;
  return problems;
}

void UnseenProblems::add(const Source& source, std::span<const Problem> problems) {
  for (const Problem& problem : problems) sources_.try_emplace(problem.describe(), source);
}

void UnseenProblems::mark_seen(std::span<const Problem> problems) {
  for (const Problem& problem : problems) sources_.erase(problem.describe());
}

std::optional<std::string> UnseenProblems::describe() const {
  constexpr std::size_t most_named = 4;
  if (sources_.empty()) return std::nullopt;
  std::set<std::string> names;
  std::set<std::string> questions;
  std::vector<std::string> missed;
  for (const auto& [description, source] : sources_) {
    names.insert(source.name);
    questions.insert(fmt::format("`{}`", source.question));
    if (missed.size() < most_named) missed.push_back(description);
  }
  if (sources_.size() > most_named) missed.push_back(fmt::format("and {} more", sources_.size() - most_named));
  return fmt::format("the script used a partial result of {} without asking {}. It missed: {}",
                     join(std::vector(names.begin(), names.end()), ", "),
                     join(std::vector(questions.begin(), questions.end()), " and "), join(missed, "; "));
}

void note_target_errors(std::vector<Problem> missed, std::vector<Problem>& last_problems) {
  if (missed.empty()) return;
  UnseenProblems::of_process().add({"a command of ibis", "ib problems"}, missed);
  last_problems = std::move(missed);
}

}  // namespace ibsh::tcl
