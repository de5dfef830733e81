// One bad cable shows in its module, its bit errors, its drops and its counters.

#include <fmt/format.h>

#include <map>

#include "checks/error_causes.h"
#include "checks/family.h"
#include "checks/flaps.h"
#include "checks/physical.h"
#include "readings/link_down.h"

namespace ibsh::checks {
namespace {

/// Each may cause those after it.
constexpr std::array<std::string_view, 5> cable_codes{"module", "ber", "link_flap", "port_errors", "counter_saturated"};

std::ptrdiff_t place_in_chain(const Finding* finding) {
  return std::ranges::find(cable_codes, finding->code) - cable_codes.begin();
}

bool is_of_counters(const Finding& finding) {
  return finding.code == "port_errors" || finding.code == "counter_saturated";
}

/// Such a finding starts with the counter that decides its hint.
std::string_view first_counter_in(const Finding& finding) {
  return std::string_view(finding.message).substr(0, finding.message.find(' '));
}

bool points_to_cable(const Finding& finding) {
  if (!finding.at || !finding.at->port || finding.stands_for_more) return false;
  if (finding.code == "port_errors" && finding.severity != Severity::info) return blames_cable(finding.hint);
  if (is_of_counters(finding)) return blames_cable(usual_hint(first_counter_in(finding)));
  return std::ranges::count(cable_codes, finding.code) > 0;
}

/// A note on a drop or two explains only the count of them.
bool explains(const Finding& cause, const Finding& effect) {
  return !is_of_counters(cause) && (cause.severity != Severity::info || first_counter_in(effect) == "link_downed");
}

/// The PMA counts a drop that somebody caused like any other.
void add_intent(const model::Fabric& fabric, const Options& options, const model::Link& link, Finding& finding) {
  if (finding.code != "port_errors" || first_counter_in(finding) != "link_downed") return;
  // Of other links, a live check has not read the reason.
  if (options.skipped.contains("link_flap") || !may_flap(fabric, options, link)) return;
  const auto* downs = model::row_at<readings::LinkDown>(fabric, {finding.at->node, *finding.at->port});
  const auto cause = downs != nullptr ? cause_of(*downs) : std::nullopt;
  if (!cause || !(is_intended(*cause) || cause == readings::DownCause::unplugged)) return;
  finding.message += "; the last time, " + explain(*downs);
  finding.hint = "if somebody meant that, the link is not at fault; `ib link NODE/PORT` shows both ends";
}

}  // namespace

void fold_bad_cables(const model::Fabric& fabric, const Options& options, Findings& findings) {
  std::map<model::PortRef, std::vector<Finding*>> by_cable;
  for (Finding& finding : findings) {
    if (!points_to_cable(finding)) continue;
    const model::PortRef at{finding.at->node, *finding.at->port};
    by_cable[std::min(at, fabric.port(at).peer.value_or(at))].push_back(&finding);
  }
  std::set<const Finding*> folded;
  for (auto& [at, chain] : by_cable) {
    std::ranges::stable_sort(chain, {}, place_in_chain);
    Finding& cause = *chain.front();
    add_intent(fabric, options, {at, fabric.port(at).peer.value_or(at)}, cause);
    for (const Finding* effect : std::span(chain).subspan(1)) {
      if (!explains(cause, *effect)) continue;
      cause.severity = std::min(cause.severity, effect->severity);
      cause.effects.push_back(fmt::format("{} at {}: {}", effect->code, label(fabric, *effect->at), effect->message));
      folded.insert(effect);
    }
  }
  if (folded.empty()) return;
  Findings kept;
  for (Finding& finding : findings) {
    if (!folded.contains(&finding)) kept.push_back(std::move(finding));
  }
  findings = std::move(kept);
  std::ranges::stable_sort(findings, {}, &Finding::severity);
}

}  // namespace ibsh::checks
