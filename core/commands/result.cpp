#include "commands/result.h"

#include "base/table_layout.h"
#include "model/panel_names.h"

namespace ibsh::commands {

List to_rows(const std::vector<Problem>& problems) {
  List rows;
  for (const Problem& problem : problems) {
    rows.emplace_back(
        Record{{"guid", problem.guid}, {"name", problem.name}, {"port", problem.port}, {"message", problem.message}});
  }
  return rows;
}

std::vector<Problem> Result::all_problems() const {
  std::vector<Problem> all = problems;
  all.insert(all.end(), gaps_among_findings.begin(), gaps_among_findings.end());
  return all;
}

std::string Result::render(Format default_format, bool colour, std::size_t width) const {
  if (is_told) return {};
  switch (format.value_or(default_format)) {
    case Format::json: return render_json(value);
    case Format::csv: return render_csv(value);
    case Format::table: break;
  }
  static const model::PanelNames without_labels;
  const Value shown = (panel_names ? *panel_names : without_labels).for_table(summary ? *summary : value);
  return render_table(shown, colour, width) + render_table(width == 0 ? footer : wrap_lines(footer, width));
}

}  // namespace ibsh::commands
