#include <fmt/format.h>

#include <map>

#include "base/text.h"
#include "checks/family.h"
#include "model/lid_owners.h"
#include "model/planes.h"

namespace ibsh::checks {
namespace {

using model::PortRef;

/// Whether the SM that configured this host may be in the part of the fabric that could not be read.
bool may_be_hidden(const model::Fabric& fabric) {
  const auto& local = fabric.port(fabric.origin).info;
  if (!local) return true;
  const auto lid = assigned_lid(local->master_sm_base_lid);
  if (fabric.gaps.empty() || !lid || !fabric.is_routable(fabric.origin)) return false;
  return model::LidOwners(fabric).of(*lid).empty();
}

Finding no_sm(const model::Fabric& fabric) {
  Finding finding{Severity::error, "no_sm", {}, {}, "no master SM runs on this fabric", "start one, such as opensm"};
  std::vector<std::string> others;
  for (const PortRef at : end_ports(fabric)) {
    if (!fabric.claims_sm(at)) continue;
    const auto& manager = fabric.port(at).manager;
    others.push_back(fmt::format("the SM on {} {}", fabric.label(at),
                                 manager ? "is " + to_string(manager->state) : "does not answer"));
    if (!manager) finding.message = "no master SM answers on this fabric";
    if (!finding.at) finding.at = at;
    finding.hint = "look at that SM's log, and restart it if it stays so";
  }
  if (!others.empty()) finding.message += "; " + some_of(others);
  const auto waiting = static_cast<std::size_t>(std::ranges::count_if(
      fabric.links(), [&](const model::Link& link) { return state_of(fabric, link) == wire::PortState::init; }));
  if (waiting > 0) finding.message += fmt::format("; {} in Init", counted(waiting, "link"));
  return finding;
}

}  // namespace

std::vector<PortRef> masters(const model::Fabric& fabric) {
  std::vector<PortRef> ports = end_ports(fabric);
  std::erase_if(ports, [&](PortRef at) {
    const auto& manager = fabric.port(at).manager;
    return !manager || manager->state != wire::SmState::master;
  });
  const auto further_planes =
      std::ranges::unique(ports, [&](PortRef a, PortRef b) { return is_same_port(fabric, a, b); });
  ports.erase(further_planes.begin(), further_planes.end());
  return ports;
}

bool lacks_sm(const model::Fabric& fabric) {
  return fabric.topics.contains(model::Topic::managers) && masters(fabric).empty() && !may_be_hidden(fabric);
}

void check_managers(const model::Fabric& fabric, const Options& /*options*/, Findings& out) {
  const std::vector<PortRef> found = masters(fabric);
  if (lacks_sm(fabric)) {
    out.push_back(no_sm(fabric));
  } else if (found.empty() && fabric.topics.contains(model::Topic::managers)) {
    out.push_back({Severity::warning,
                   "incomplete",
                   {},
                   {},
                   "no master SM was found, but it may be in the part that could not be read",
                   "mend that part, and check again"});
  } else if (found.size() > 1) {
    std::vector<std::string> places;
    places.reserve(found.size());
    for (const PortRef at : found)
      places.push_back(fmt::format("{} (priority {})", fabric.label(at), fabric.port(at).manager->priority));
    out.push_back({Severity::error, "multiple_masters", found[0], found[1],
                   "there are master SMs on " + some_of(places),
                   "they undo each other's work: stop all but one, or give them one SM_Key so that they can elect"});
  }
}

void check_sm_lids(const model::Fabric& fabric, const Options& /*options*/, Findings& out) {
  const std::vector<PortRef> found = masters(fabric);
  if (found.size() != 1 || !fabric.port(found[0]).lid) return;
  const model::Port& master = fabric.port(found[0]);
  const auto [first, last] = model::lid_range(*master.lid, master.lmc);
  std::map<std::uint16_t, Findings> by_lid;
  for (const PortRef at : end_ports(fabric)) {
    const model::Node& node = fabric.nodes[at.node];
    const auto is_active = [&](PortNumber number) {
      return node.ports[number].info && state_of(*node.ports[number].info) == wire::PortState::active;
    };
    // A port that the SM has yet to set up, or cannot tell from a twin, has a finding for that.
    if (!fabric.port(at).info || !fabric.port(at).lid || fabric.is_disputed(node.guid)) continue;
    if (at.port == 0 ? std::ranges::none_of(node.linked_ports(), is_active) : !is_active(at.port)) continue;
    const Lid lid{fabric.port(at).info->master_sm_base_lid};
    if (first <= lid && lid <= last) continue;
    Finding& finding = by_lid[lid.value].emplace_back(
        at_cable(fabric, at, Severity::error, "sm_lid",
                 fmt::format("its sm_lid is {}, but the master SM is at LID {} on {}", lid.value, master.lid->value,
                             fabric.label(found[0])),
                 "its SA queries and traps go astray: have the SM sweep again, and look for a second SM"));
    if (at.port == 0) finding.at = at.node;
  }
  for (auto& entry : by_lid) add_folded(fabric, std::move(entry.second), "port", out);
}

}  // namespace ibsh::checks
