#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "commands/result.h"

namespace ibsh::tcl {

/// What `ib` commands missed, as long as the script has not asked `ib problems` about it.
class UnseenProblems {
 public:
  /// Like the session, it is shared by the interpreters of the process.
  static UnseenProblems& of_process();

  void add(std::string_view command, std::span<const commands::Problem> problems);
  void mark_seen(std::span<const commands::Problem> problems);
  /// One line that says what was missed; none if the script has seen it all.
  std::optional<std::string> describe() const;

 private:
  std::map<std::string, std::string> commands_;  ///< by the problem's description
};

}  // namespace ibsh::tcl
