#pragma once

#include "commands/command.h"
#include "model/diff.h"
#include "model/plans/plan.h"

namespace ibsh::commands {

constexpr Option whole_option{"whole", "", "the plan is of the whole fabric, however much it leaves out"};

/// One of the two things compared.
struct Operand {
  std::string title;
  model::Plan content;            ///< just a fabric, unless it is a plan
  std::optional<TextFile> sheet;  ///< it becomes a fabric only once the other is known
  bool has_guids = true;
  bool is_plan = false;
};

/// A snapshot, a topology file or a sheet.
Operand load_operand(Session& session, const std::string& path);

struct Comparison {
  model::Differences differences;
  std::vector<Problem> problems;  ///< what could not be compared
  std::string caveats;            ///< sentences on what a plan does not speak of
};

/// Fits whichever is a plan to the other, and compares them. `is_plan` makes one of `before`.
Comparison compare_operands(Operand& before, Operand& after, bool is_plan, const Arguments& arguments);

}  // namespace ibsh::commands
