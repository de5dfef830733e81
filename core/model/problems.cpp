#include "model/problems.h"

#include "model/fabric.h"

namespace ibsh::model {

std::vector<Problem> problems_in(const Fabric& fabric) {
  std::vector<Problem> problems;
  for (const Gap& gap : fabric.gaps) {
    const Node& node = fabric.nodes[gap.at.node];
    problems.push_back({node.guid, node.name, gap.at.port, gap.what});
  }
  for (const Unread& unread : fabric.unread) {
    const Node& node = fabric.nodes[unread.at.node];
    Problem problem{node.guid, node.name, unread.at.port, unread.why};
    // One failure may leave several topics unread.
    if (problems.empty() || problems.back() != problem) problems.push_back(std::move(problem));
  }
  return problems;
}

}  // namespace ibsh::model
