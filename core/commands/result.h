#pragma once

#include "base/render.h"
#include "model/fabric.h"
#include "model/problems.h"

namespace ibsh::model {
class PanelNames;
}

namespace ibsh::commands {

List to_rows(const std::vector<Problem>& problems);

struct Result {
  Value value;
  std::vector<Problem> problems;                         ///< if there are any, the value is partial
  std::optional<Value> summary;                          ///< what a table shows, where the whole would not fit a screen
  std::optional<Format> format;                          ///< the one that the command's -format asked for
  bool has_findings = false;                             ///< the value reports something wrong
  std::string footer;                                    ///< a last line under a table
  std::vector<Problem> gaps_among_findings;              ///< problems too, but they need no warning
  std::optional<Value> for_scripts;                      ///< what a script gets, where that is not `value`
  std::shared_ptr<const model::PanelNames> panel_names;  ///< the labels for a table
  bool is_told = false;                                  ///< the command has printed all that it had to say as it ran

  std::vector<Problem> all_problems() const;
  std::string render(Format default_format, bool colour = false, std::size_t width = 0) const;
};

}  // namespace ibsh::commands
