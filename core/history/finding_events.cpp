#include "checks/finding.h"
#include "history/journal.h"

namespace ibsh::history {
namespace {

using Kind = Event::Kind;

std::optional<PortKey> key_of_place(const model::Fabric& fabric, const std::optional<checks::Place>& place) {
  return place ? std::optional(fabric.key({place->node, place->port.value_or(0)})) : std::nullopt;
}

std::vector<checks::Finding> findings_in(const model::Fabric& fabric) {
  // These have events of their own, or tell only of the round itself.
  checks::Options options{.skipped = {"port_errors", "counter_reset", "ber", "link_flap", "port_down",
                                      "missing_adapter", "uplinks", "incomplete"}};
  std::vector<checks::Finding> findings = checks::run_checks(fabric, options);
  std::erase_if(findings, [](const checks::Finding& finding) { return finding.severity == checks::Severity::info; });
  return findings;
}

}  // namespace

void note_findings(const Comparison& rounds, Journal& journal) {
  const model::Fabric& fabric = rounds.after.fabric;
  std::set<const Event*> current;
  for (const checks::Finding& finding : findings_in(fabric)) {
    const auto at = key_of_place(fabric, finding.at);
    const auto peer = key_of_place(fabric, finding.peer);
    const Event* known = journal.find(Kind::finding, at.value_or(PortKey{}), finding.code);
    if (known == nullptr && peer) known = journal.find(Kind::finding, *peer, finding.code);
    const auto is_degraded = [&](const auto& key) { return key && journal.find(Kind::link_degraded, *key) != nullptr; };
    const bool is_told =
        (finding.code == "link_width" || finding.code == "link_speed") && (is_degraded(at) || is_degraded(peer));
    if (known == nullptr && !is_told)
      known = &journal.add(
          {Kind::finding, at, peer, fmt::format("{}: {}", finding.code, finding.message), 0, finding.code});
    current.insert(known);
  }
  const PortFinder finder(fabric);
  for (Event* event : journal.all_lasting(Kind::finding)) {
    // What has gone out of sight is not mended.
    if (current.contains(event) || (event->at && !finder.find(event->at))) continue;
    event->ended = rounds.now;
    journal.add({Kind::finding_cleared, event->at, event->peer, "no longer " + event->message, 0, event->cause});
  }
}

}  // namespace ibsh::history
