#include "checks/dead_ports.h"

namespace ibsh::checks {

DeadPortFindings::DeadPortFindings(const model::Fabric& fabric, const Options& options, Findings& findings)
    : findings_(findings) {
  for (std::size_t i = 0; i < findings.size(); ++i) {
    const Finding& finding = findings[i];
    const bool is_about_link = finding.code == "port_down" || finding.code == "port_state";
    if (!is_about_link || finding.severity == Severity::info || options.skipped.contains(finding.code)) continue;
    for (const auto& end : {finding.at, finding.peer}) {
      if (end && end->port && !fabric.port({end->node, *end->port}).peer) indexes_[{end->node, *end->port}] = i;
    }
  }
}

std::optional<std::size_t> DeadPortFindings::index_at(const std::optional<Place>& place) const {
  const auto found = place && place->port ? indexes_.find({place->node, *place->port}) : indexes_.end();
  return found != indexes_.end() && !dropped_.contains(found->second) ? std::optional(found->second) : std::nullopt;
}

bool DeadPortFindings::explain(model::PortRef at, const std::optional<Place>& far_end, std::string_view remark) {
  const auto near = index_at(at);
  const auto far = index_at(far_end);
  if (!near && !far) return false;
  Finding& finding = findings_[near ? *near : *far];
  if (finding.stands_for_more) return true;
  // A far end that the devices tell is surer than the pattern's.
  if (!finding.peer) {
    finding.peer = near ? far_end : Place(at);
    if (near && far && !findings_[*far].peer && !findings_[*far].stands_for_more) dropped_.insert(*far);
  }
  finding.message.append("; ").append(remark);
  return true;
}

std::vector<PortNumber> DeadPortFindings::unexplained_on(model::NodeId id) const {
  std::vector<PortNumber> ports;
  for (auto entry = indexes_.lower_bound({id, 0}); entry != indexes_.end() && entry->first.node == id; ++entry) {
    const Finding& finding = findings_[entry->second];
    if (finding.code == "port_down" && !finding.peer && !finding.stands_for_more && !dropped_.contains(entry->second))
      ports.push_back(entry->first.port);
  }
  return ports;
}

void DeadPortFindings::drop(model::PortRef at) { dropped_.insert(indexes_.at(at)); }

void DeadPortFindings::finish() {
  Findings kept;
  for (std::size_t i = 0; i < findings_.size(); ++i) {
    if (!dropped_.contains(i)) kept.push_back(std::move(findings_[i]));
  }
  findings_ = std::move(kept);
}

}  // namespace ibsh::checks
