#include <fmt/format.h>

#include <map>

#include "base/text.h"
#include "checks/family.h"
#include "model/forwarding.h"
#include "routing/multicast_audit.h"
#include "routing/trace.h"

namespace ibsh::checks {
namespace {

using model::Fabric;
using model::PortRef;

constexpr const char* multicast_hint =
    "if the SM's next sweep does not mend it, see its log, or restart it; `ib routes dump -multicast` shows the trees";

Finding loop_finding(const Fabric& fabric, std::uint16_t mlid, const routing::GroupAudit& audit) {
  std::string links;
  for (const PortRef exit : audit.loop) links += fabric.label(exit) + " > ";
  return at_cable(fabric, audit.loop.front(), Severity::error, "multicast_loop",
                  fmt::format("MLID {:#x} goes round a loop, and floods its {}: {}{}", mlid,
                              counted(audit.members, "member"), links, label(fabric, audit.loop.front().node)),
                  multicast_hint);
}

Finding split_finding(const Fabric& fabric, std::uint16_t mlid, std::size_t members, const routing::Split& split) {
  std::string cause;
  if (split.gap) {
    const bool is_dead = routing::passage_at(fabric, *split.gap) == routing::Passage::dead;
    cause = fmt::format(", as port {} {}", split.gap->port,
                        is_dead ? routing::why_dead(fabric, *split.gap) : "is not in it");
  }
  return at_cable(
      fabric, split.gap.value_or(split.example), Severity::error, "multicast_split",
      fmt::format("the tree of MLID {:#x} is split{}; this parts {} of its {} members, such as {}, from the rest", mlid,
                  cause, split.apart, members, fabric.label(split.example)),
      multicast_hint);
}

Finding dead_end_finding(const Fabric& fabric, std::uint16_t mlid, PortRef at) {
  return at_cable(fabric, at, Severity::error, "multicast_split",
                  fmt::format("has no entry for MLID {:#x}, which {} sends to it; any members behind it are cut off",
                              mlid, fabric.label(*fabric.port(at).peer)),
                  multicast_hint);
}

/// One finding for each place, however many groups suffer there.
class ByPlace {
 public:
  void add(Finding finding) {
    const auto [entry, is_new] = places_.try_emplace({finding.at->node, *finding.at->port}, findings_.size());
    if (is_new) findings_.emplace_back(std::move(finding), 0);
    if (!is_new) ++findings_[entry->second].second;
  }

  void report(const Fabric& fabric, Findings& out) && {
    Findings all;
    for (auto& [finding, more] : findings_) {
      if (more > 0) finding.message += fmt::format("; likewise {}", counted(more, "other group"));
      all.push_back(std::move(finding));
    }
    add_folded(fabric, std::move(all), "place", out);
  }

 private:
  std::map<PortRef, std::size_t> places_;
  std::vector<std::pair<Finding, std::size_t>> findings_;
};

}  // namespace

void check_multicast(const Fabric& fabric, const Options& /*options*/, Findings& out) {
  const auto groups = groups_in(fabric);
  if (groups.empty()) return;
  const routing::SwitchGraph graph(fabric);
  ByPlace loops;
  ByPlace splits;
  for (const std::uint16_t mlid : groups) {
    const routing::GroupAudit audit = audit_group(graph, mlid);
    if (!audit.loop.empty()) loops.add(loop_finding(fabric, mlid, audit));
    if (audit.split) splits.add(split_finding(fabric, mlid, audit.members, *audit.split));
    for (const PortRef at : audit.dead_ends) splits.add(dead_end_finding(fabric, mlid, at));
  }
  std::move(loops).report(fabric, out);
  std::move(splits).report(fabric, out);
}

}  // namespace ibsh::checks
