#include "commands/result.h"

#include <fmt/core.h>

namespace ibsh::commands {

std::string Problem::describe() const {
  if (name.empty()) return message;
  return port ? fmt::format("{}/{}: {}", name, *port, message) : fmt::format("{}: {}", name, message);
}

std::vector<Problem> problems_in(const model::Fabric& fabric) {
  std::vector<Problem> problems;
  for (const model::Gap& gap : fabric.gaps) {
    const model::Node& node = fabric.nodes[gap.at.node];
    problems.push_back({node.guid, node.name, gap.at.port, gap.what});
  }
  for (const model::Unread& unread : fabric.unread) {
    const model::Node& node = fabric.nodes[unread.at.node];
    Problem problem{node.guid, node.name, unread.at.port, unread.why};
    // One failure may leave several topics unread.
    if (problems.empty() || problems.back() != problem) problems.push_back(std::move(problem));
  }
  return problems;
}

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

std::string Result::render(Format default_format, bool colour) const {
  switch (format.value_or(default_format)) {
    case Format::json: return render_json(value);
    case Format::csv: return render_csv(value);
    case Format::table: break;
  }
  return render_table(summary ? *summary : value, colour) + render_table(footer);
}

}  // namespace ibsh::commands
