#include "checks/dead_ports.h"

#include <fmt/format.h>

namespace ibsh::checks {

DeadPortFindings::DeadPortFindings(const model::Fabric& fabric, const Options& options, Findings& findings)
    : options_(options), findings_(findings) {
  for (std::size_t i = 0; i < findings.size(); ++i) {
    const Finding& finding = findings[i];
    const bool is_about_link = finding.code == "port_down" || finding.code == "port_state";
    if (finding.code == "port_state" && finding.severity == Severity::info && finding.at && finding.at->port)
      disabled_notes_[{finding.at->node, *finding.at->port}] = i;
    if (!is_about_link || finding.severity == Severity::info || options.skipped.contains(finding.code)) continue;
    std::vector<std::optional<Place>> ends{finding.at, finding.peer};
    ends.insert(ends.end(), finding.further_places.begin(), finding.further_places.end());
    for (const auto& end : ends) {
      if (end && end->port && !fabric.port({end->node, *end->port}).peer) indexes_[{end->node, *end->port}] = i;
    }
  }
}

DeadPortFindings::Cause DeadPortFindings::cause_at(const std::optional<Place>& place) const {
  const auto found = place && place->port ? indexes_.find({place->node, *place->port}) : indexes_.end();
  if (found == indexes_.end()) return std::nullopt;
  std::size_t index = found->second;
  while (merged_into_.contains(index)) index = merged_into_.at(index);
  return index;
}

DeadPortFindings::Cause DeadPortFindings::lone_port_down_at(model::PortRef at) const {
  const Cause cause = cause_at(at);
  const bool is_lone = cause && findings_[*cause].code == "port_down" && !findings_[*cause].stands_for_more;
  return is_lone && !dropped_.contains(*cause) ? cause : std::nullopt;
}

DeadPortFindings::Cause DeadPortFindings::explain(model::PortRef at, const std::optional<Place>& far_end,
                                                  std::string_view remark) {
  const Cause near = cause_at(at);
  const Cause far = cause_at(far_end);
  const Cause cause = near ? near : far;
  if (!cause || findings_[*cause].stands_for_more) return cause;
  Finding& finding = findings_[*cause];
  // A far end that the devices or an earlier snapshot tell is surer than the pattern's.
  if (finding.peer || finding.absent_peer) return cause;
  finding.peer = near ? far_end : Place(at);
  if (far && far != cause && !findings_[*far].peer && !findings_[*far].stands_for_more) merged_into_[*far] = *cause;
  if (!remark.empty()) finding.message.append("; ").append(remark);
  return cause;
}

void DeadPortFindings::absorb_disabled(model::PortRef disabled, const std::optional<Place>& far_end) {
  if (disabled_notes_.contains(disabled)) dropped_.insert(disabled_notes_.at(disabled));
  const Cause cause = far_end && far_end->port ? lone_port_down_at({far_end->node, *far_end->port}) : std::nullopt;
  if (!cause || findings_[*cause].peer || findings_[*cause].absent_peer) return;
  dropped_.insert(*cause);
  indexes_.erase({far_end->node, *far_end->port});
}

std::vector<PortNumber> DeadPortFindings::unexplained_on(model::NodeId id) const {
  std::vector<PortNumber> ports;
  for (auto entry = indexes_.lower_bound({id, 0}); entry != indexes_.end() && entry->first.node == id; ++entry) {
    const Cause cause = lone_port_down_at(entry->first);
    if (!cause) continue;
    const Finding& finding = findings_[*cause];
    if (!finding.peer && !finding.absent_peer && finding.at->port == entry->first.port)
      ports.push_back(entry->first.port);
  }
  return ports;
}

DeadPortFindings::Cause DeadPortFindings::merge(std::span<const model::PortRef> ports, std::string_view remark) {
  std::vector<std::size_t> causes;
  for (const model::PortRef at : ports) {
    const Cause cause = lone_port_down_at(at);
    if (!cause) return std::nullopt;
    if (std::ranges::count(causes, *cause) == 0) causes.push_back(*cause);
  }
  if (causes.empty()) return std::nullopt;
  Finding& first = findings_[causes.front()];
  for (const std::size_t index : std::span(causes).subspan(1)) {
    const Finding& other = findings_[index];
    first.further_places.push_back(*other.at);
    if (other.peer) first.further_places.push_back(*other.peer);
    first.further_places.insert(first.further_places.end(), other.further_places.begin(), other.further_places.end());
    merged_into_[index] = causes.front();
  }
  if (causes.size() > 1) first.message.append("; ").append(remark);
  return causes.front();
}

DeadPortFindings::Cause DeadPortFindings::join_ports(std::span<const model::PortRef> ports, std::string_view remark) {
  const Cause cause = merge(ports, remark);
  if (cause && ports.size() > 1) findings_[*cause].stands_for_more = true;
  return cause;
}

void DeadPortFindings::join_planes(std::span<const model::PortRef> planes) {
  merge(planes, fmt::format("all {} planes of the cable are down", planes.size()));
}

std::optional<std::string> DeadPortFindings::absorb(model::PortRef at) {
  const Cause cause = lone_port_down_at(at);
  if (!cause) return std::nullopt;
  dropped_.insert(*cause);
  return findings_[*cause].message;
}

void DeadPortFindings::add_effect(Finding effect, std::span<const Cause> causes) {
  if (options_.skipped.contains(effect.code)) return;
  for (const Cause& cause : causes) {
    if (cause && dropped_.insert(*cause).second) findings_.push_back(findings_[*cause]);
  }
  if (std::ranges::any_of(causes, &Cause::has_value)) effect.shortfall.reset();
  const auto is_one_cable = [this](const Cause& cause) { return cause && !findings_[*cause].stands_for_more; };
  if (!causes.empty() && std::ranges::all_of(causes, is_one_cable)) {
    const Finding& last = findings_[*causes.back()];
    effect.message += fmt::format(" (see {})", last.code);
    effect.hint = last.hint;
  }
  findings_.push_back(std::move(effect));
}

void DeadPortFindings::finish() {
  Findings kept;
  for (std::size_t i = 0; i < findings_.size(); ++i) {
    if (!dropped_.contains(i) && !merged_into_.contains(i)) kept.push_back(std::move(findings_[i]));
  }
  findings_ = std::move(kept);
}

}  // namespace ibsh::checks
