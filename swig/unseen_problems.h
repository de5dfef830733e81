#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/problem.h"

namespace ibsh::tcl {

/// What commands missed, as long as the script has not asked about it.
class UnseenProblems {
 public:
  /// Like the session, it is shared by the interpreters of the process.
  static UnseenProblems& of_process();

  struct Source {
    std::string name;           ///< "`ib nodes`"
    std::string_view question;  ///< the command that would have told the script
  };

  void add(const Source& source, std::span<const Problem> problems);
  void mark_seen(std::span<const Problem> problems);
  /// One line that says what was missed; none if the script has seen it all.
  std::optional<std::string> describe() const;

 private:
  std::map<std::string, Source> sources_;  ///< by the problem's description
};

/// For the TARGET_ERRORs in a result of ibis, which raise nothing: `ib problems` then lists them from `last_problems`.
void note_target_errors(std::vector<Problem> missed, std::vector<Problem>& last_problems);

}  // namespace ibsh::tcl
