#pragma once

#include <span>

#include "base/value.h"
#include "model/plans/plan.h"

namespace ibsh::model {

/// One thing for the crew to do. Places are short names with panel labels, or the sheet's words for what is absent.
struct Action {
  enum class Kind { remove, install, swap, move, connect, reseat, identify };

  Kind kind = Kind::remove;
  std::string task;  ///< a sentence
  std::string at;    ///< the cable's end that stays; for a swap, both
  std::string from;
  std::string to;
  std::vector<const SheetRow*> rows;  ///< two for a swap, and none for a cable that is not in a sheet
};

/// What makes `actual` as a fitted plan says, by rack and height. Where the fabric was not read, it asks for nothing.
std::vector<Action> work_list(const Plan& plan, const Fabric& actual);

/// A row for each action: `action`, `task`, `at`, `from`, `to` and `line`, and then the sheet's own columns.
List work_rows(const Plan& plan, std::span<const Action> actions);

}  // namespace ibsh::model
