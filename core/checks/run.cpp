#include "checks/finding.h"

namespace ibsh::checks {

std::vector<Finding> run_checks(const model::Fabric& fabric, const Options& /*options*/) {
  std::vector<Finding> findings;
  for (const model::Gap& gap : fabric.gaps)
    findings.push_back({Severity::warning, "incomplete", gap.at, fabric.port(gap.at).peer, gap.what, "check again"});
  return findings;
}

}  // namespace ibsh::checks
