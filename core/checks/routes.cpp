#include <fmt/format.h>

#include <map>

#include "base/text.h"
#include "checks/family.h"
#include "readings/adaptive_routing.h"
#include "routing/audit.h"
#include "routing/route_levels.h"
#include "routing/trace.h"

namespace ibsh::checks {
namespace {

using model::Fabric;
using model::PortRef;
using routing::Fate;
using routing::RouteFault;

constexpr const char* reroute =
    "if the SM's next sweep does not mend it, see its log, or restart it; `ib trace` shows one such route";

std::string pairs_text(const routing::Pairs& pairs, std::uint64_t all_host_pairs) {
  if (pairs.hosts > 0) return fmt::format("{} of {}", pairs.hosts, counted(all_host_pairs, "host pair"));
  if (pairs.mixed > 0) return counted(pairs.mixed, "pair") + " of a host and a switch";
  return counted(pairs.switches, "pair") + " of switches";
}

std::string chain(const Fabric& fabric, std::span<const PortRef> exits) {
  std::string text;
  for (const PortRef exit : exits) text += fabric.label(exit) + " > ";
  return text + label(fabric, exits.front().node);
}

std::string lids_text(const Fabric& fabric, const RouteFault& fault) {
  const PortRef owner = fault.example.at;
  const std::string text =
      fmt::format("LID {} ({})", fault.example.lid, label(fabric, owner.port == 0 ? Place(owner.node) : Place(owner)));
  return fault.lid_count > 1 ? fmt::format("{} and {} more", text, fault.lid_count - 1) : text;
}

std::string what_happens(const Fabric& fabric, const RouteFault& fault) {
  if (fault.is_at_destination)
    return fmt::format("{} switches have no route to its LID {}", fault.lid_count, fault.example.lid);
  const std::string lids = lids_text(fabric, fault);
  switch (fault.fate) {
    case Fate::missing: return "has no route to " + lids;
    case Fate::dead_port:
      return fmt::format("port {} {}, yet is on the way to {}", fault.at.port, routing::why_dead(fabric, fault.at),
                         lids);
    case Fate::loop: return fmt::format("sends {} round a loop: {}", lids, chain(fabric, fault.loop));
    default: break;
  }
  const auto& peer = fabric.port(fault.at).peer;
  return fmt::format("delivers {} to {}", lids, peer ? fabric.label(*peer) : "itself");
}

std::string harm_of(const RouteFault& fault, const routing::Audit& audit) {
  return fmt::format("{} {}", audit.is_adaptive ? "under adaptive routing this can hurt" : "this hurts",
                     pairs_text(fault.pairs, audit.host_pairs));
}

Finding finding_for(const Fabric& fabric, const RouteFault& fault, const routing::Audit& audit) {
  Finding finding{fault.pairs.hosts > 0 ? Severity::error : Severity::warning,
                  to_string(fault.fate),
                  fault.at.node,
                  {},
                  fmt::format("{}; {}", what_happens(fabric, fault), harm_of(fault, audit)),
                  reroute};
  if (fault.at.port != 0 && fault.at.port < fabric.nodes[fault.at.node].ports.size()) {
    finding.at = fault.at;
    finding.peer = fabric.port(fault.at).peer;
  }
  return finding;
}

/// A link that is not Active has a finding already, which only lacks what it costs.
Finding* port_state_at(const Fabric& fabric, PortRef at, const Options& options, Findings& out) {
  if (options.skipped.contains("port_state") || at.port >= fabric.nodes[at.node].ports.size()) return nullptr;
  const auto is_here = [&](const std::optional<Place>& place) {
    return place && place->node == at.node && place->port == at.port;
  };
  const auto found = std::ranges::find_if(out, [&](const Finding& each) {
    return each.code == "port_state" && each.severity == Severity::error && (is_here(each.at) || is_here(each.peer));
  });
  return found == out.end() ? nullptr : &*found;
}

void report_faults(const Fabric& fabric, routing::Audit& audit, const Options& options, Findings& out) {
  std::ranges::stable_sort(audit.faults, std::greater(), &RouteFault::pairs);
  std::map<std::pair<Fate, bool>, Findings> by_kind;
  routing::Pairs left_out;
  for (const RouteFault& fault : audit.faults) {
    Finding* known = fault.fate == Fate::dead_port ? port_state_at(fabric, fault.at, options, out) : nullptr;
    if (known != nullptr) {
      known->message += "; " + harm_of(fault, audit);
    } else if (fault.fate == Fate::missing && fault.pairs.hosts + fault.pairs.mixed == 0) {
      left_out.switches += fault.pairs.switches;
    } else {
      by_kind[{fault.fate, fault.is_at_destination}].push_back(finding_for(fabric, fault, audit));
    }
  }
  for (auto& [kind, alike] : by_kind) add_folded(fabric, std::move(alike), "place", out);
  if (left_out.switches == 0) return;
  out.push_back({Severity::info,
                 to_string(Fate::missing),
                 {},
                 {},
                 fmt::format("there is no route for {}", pairs_text(left_out, 0)),
                 "updn and ftree leave such routes out; only an SM or a tool that runs on a switch needs them"});
}

void report_detours(const Fabric& fabric, const routing::Detours& detours, Findings& out) {
  if (detours.routes == 0) return;
  std::string message = fmt::format("{} between hosts: up to {} more than the shortest path",
                                    counted(detours.routes, "route"), counted(detours.most_extra_hops, "hop"));
  message += detours.turns.size() == 1
                 ? ", turning off here"
                 : fmt::format(", turning off here and at {}", counted(detours.turns.size() - 1, "other port"));
  out.push_back(at_cable(fabric, detours.turns.front(), Severity::info, "route_long", std::move(message),
                         "engines that avoid credit loops do that on purpose; min-hop does not"));
}

/// `loop` is one that the routes close if any of them can carry any SL.
void report_credit_loop(const routing::SwitchGraph& graph, std::vector<routing::Lane> loop, bool uses_qos,
                        Findings& out) {
  const std::size_t levels = loop.empty() ? 0 : count_levels(graph);
  if (levels > 1) {
    routing::LoopByLevel found = find_loop_by_level(graph, uses_qos);
    loop = std::move(found.loop);
    if (loop.empty() && !found.is_whole) {
      out.push_back(
          {Severity::info,
           "incomplete",
           {},
           {},
           "credit loops were not ruled out: the SM gives routes different SLs, and not all of those were read",
           "the SA did not answer, or there are too many routes to ask about; the SM's log tells of loops that it "
           "could not avoid"});
    }
  }
  if (loop.empty()) return;
  const Fabric& fabric = graph.fabric();
  std::string links;
  for (const routing::Lane lane : loop)
    links += fmt::format("{}{} > ", fabric.label(graph.port_of(lane.channel)),
                         uses_qos || levels > 1 ? fmt::format(" VL{}", lane.vl) : "");
  const PortRef first = graph.port_of(loop.front().channel);
  out.push_back(at_cable(fabric, first, Severity::warning, "credit_loop",
                         fmt::format("routes between hosts can deadlock round {}: {}{}", counted(loop.size(), "link"),
                                     links, label(fabric, first.node)),
                         levels > 0
                             ? "route with updn, or ftree on a fat tree; lash and dfsssp need enough VLs on every link"
                             : "route with updn, or ftree on a fat tree. The routes' SLs, by which lash and dfsssp "
                               "avoid loops, are unknown: only a running SA tells them"));
}

/// What no other finding owns up to.
void report_unjudged(const routing::SwitchGraph& graph, const routing::Audit& audit, const Options& options,
                     Findings& out) {
  const Fabric& fabric = graph.fabric();
  const bool is_explained =
      !fabric.gaps.empty() || std::ranges::count(fabric.unread, model::Topic::routes, &model::Unread::topic) > 0;
  if (audit.unknown != routing::Pairs() && !is_explained) {
    out.push_back({Severity::warning,
                   "incomplete",
                   {},
                   {},
                   fmt::format("the routes of {} are unknown", pairs_text(audit.unknown, audit.host_pairs)),
                   "read the tables again"});
  }
  if (!options.skipped.contains("port_state")) return;
  const std::vector<std::string> others = unjudged_in(graph);
  if (others.empty()) return;
  out.push_back({Severity::warning,
                 "incomplete",
                 {},
                 {},
                 fmt::format("routes to {} were not judged, for want of a LID of their own or an Active link: {}",
                             counted(others.size(), "port"), some_of(others)),
                 "`ib check` says why"});
}

}  // namespace

void check_routes(const Fabric& fabric, const Options& options, Findings& out) {
  if (!fabric.topics.contains(model::Topic::routes)) return;
  const routing::SwitchGraph graph(fabric);
  const bool uses_qos = options.judges_qos && fabric.topics.contains(model::Topic::qos);
  const auto is_live_host = [](const routing::EndPort& end) { return end.is_host && end.is_live; };
  // Without one, no SM has been at work, and that is the finding.
  routing::Audit audit = std::ranges::any_of(graph.end_ports(), is_live_host)
                             ? audit_routes(graph, uses_qos, readings::routes_adaptively(fabric).value_or(false))
                             : routing::Audit();
  report_faults(fabric, audit, options, out);
  report_credit_loop(graph, audit.credit_loop, uses_qos, out);
  report_detours(fabric, audit.detours, out);
  report_unjudged(graph, audit, options, out);
}

}  // namespace ibsh::checks
