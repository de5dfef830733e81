#include "diagnosis/path_diagnosis.h"

#include "base/text.h"
#include "checks/lanes.h"
#include "diagnosis/path_filters.h"
#include "diagnosis/path_reads.h"
#include "model/lid_owners.h"
#include "model/planes.h"
#include "readings/adaptive_routing.h"
#include "readings/bit_errors.h"
#include "readings/counters.h"
#include "readings/module.h"
#include "routing/ends.h"
#include "wire/mtu.h"

namespace ibsh::diagnosis {
namespace {

using model::Fabric;
using model::PortRef;
using routing::end_label;
using routing::Fate;
using routing::Path;

std::vector<Lid> lids_of(const model::Port& port) {
  std::vector<Lid> lids;
  if (!port.lid) return lids;
  const auto [first, last] = model::lid_range(*port.lid, port.lmc);
  for (Lid lid = first; lid <= last; ++lid.value) lids.push_back(lid);
  return lids;
}

class PathDiagnosis {
 public:
  PathDiagnosis(Fabric& fabric, PortRef from, PortRef to, const std::optional<LiveFabric>& live)
      : fabric_(fabric), trip_{.ends = {from, to}} {
    std::vector<Lid> lids = lids_of(fabric_.port(trip_.ends[0]));
    std::ranges::copy(lids_of(fabric_.port(trip_.ends[1])), std::back_inserter(lids));
    read_entries(live, fabric_, lids);
    if (readings::routes_adaptively(fabric_).value_or(false)) graph_.emplace(fabric_);
    there_ = follow(trip_.ends[0], trip_.ends[1]);
    back_ = follow(trip_.ends[1], trip_.ends[0]);
    ports_ = ports_on(fabric_, paths_);
    read_counters_at(live, fabric_, ports_);
    read_physical_at(live, fabric_, ports_);
    ports_.insert(trip_.ends.begin(), trip_.ends.end());
    if (live) read_filters(*live, fabric_, trip_);
    partitions_ = judge_partitions(fabric_, trip_, reasons_);
    judge_service_levels(fabric_, trip_, live.has_value(), reasons_);
    judge_links();
    for (const Problem& gap : gaps_at(fabric_, ports_))
      reasons_.push_back({Verdict::unknown, "incomplete", gap.describe()});
    std::ranges::stable_sort(reasons_, {}, &Reason::verdict);
  }

  Diagnosis result() const {
    return {reasons_.empty() ? Verdict::ok : reasons_.front().verdict,
            reason(),
            there_,
            back_,
            narrowest_link(),
            mtu(),
            partitions_,
            reasons_,
            adaptive_paths_};
  }

 private:
  std::string reason() const {
    if (reasons_.empty()) return "the routes arrive both ways, and nothing on them is at fault";
    const Reason& first = reasons_.front();
    return first.verdict == Verdict::ok ? "the routes arrive both ways, but " + first.message : first.message;
  }

  /// On each plane, the static route to each LID, and what adaptive routing may do instead.
  std::vector<Path> paths_between(PortRef from, PortRef to, std::span<const Lid> lids) {
    std::vector<Path> paths;
    std::vector<PortRef> planes = planes_at(fabric_, from);
    if (const auto named = std::ranges::find(planes, from); named != planes.end()) std::ranges::rotate(planes, named);
    for (const PortRef plane : planes) {
      for (const Lid lid : lids) paths.push_back(routing::trace_unicast(fabric_, plane, to, lid));
      if (!graph_) continue;
      routing::AdaptivePaths others = trace_adaptive(*graph_, plane, to, lids.front());
      adaptive_paths_ += others.count;
      std::ranges::move(others.paths, std::back_inserter(paths));
    }
    return paths;
  }

  /// Follows the route to each of `to`'s LIDs, and returns the first in words.
  Value follow(PortRef from, PortRef to) {
    const std::vector<Lid> lids = lids_of(fabric_.port(to));
    if (lids.empty()) {
      const bool is_known = fabric_.port(to).info.has_value();
      reasons_.push_back(
          {is_known ? Verdict::broken : Verdict::unknown, "no_lid",
           end_label(fabric_, to) + (is_known ? " has no LID: has an SM reached it?" : "'s LID is unknown")});
      return {};
    }
    std::vector<Path> paths = paths_between(from, to, lids);
    for (const Path& path : paths) {
      if (path.fate == Fate::delivered) continue;
      // Most traffic goes to the base LID.
      const Verdict failure = paths.front().fate == Fate::delivered ? Verdict::degraded : Verdict::broken;
      reasons_.push_back(
          {path.fate == Fate::unknown ? Verdict::unknown : failure,
           path.fate == Fate::unknown ? "incomplete" : to_string(path.fate),
           fmt::format("from {} to {}, {}", end_label(fabric_, path.from), end_label(fabric_, to), path.why)});
      break;
    }
    std::string text = fabric_.nodes[from.node].is_switch() ? "" : fabric_.label(from) + " > ";
    for (const routing::Hop& hop : paths.front().hops) {
      if (hop.out_port != 0) text += end_label(fabric_, {hop.node, hop.out_port.value_or(0)}) + " > ";
    }
    text += paths.front().fate == Fate::delivered ? end_label(fabric_, to)
                                                  : fmt::format("({})", to_string(paths.front().fate));
    trip_.to_base_lids.push_back(paths.front());
    trip_.alternatives.insert(trip_.alternatives.end(), paths.begin() + 1, paths.end());
    std::ranges::move(paths, std::back_inserter(paths_));
    return text;
  }

  /// A finding names only two of those that share an address, so a third is asked about here.
  void judge_address(PortRef end, const model::LidOwners& owners) {
    const model::Port& port = fabric_.port(end);
    if (fabric_.is_disputed(fabric_.nodes[end.node].guid))
      reasons_.push_back({Verdict::broken, "duplicate_guid", end_label(fabric_, end) + ": another node has its GUID"});
    for (const Lid lid : lids_of(port)) {
      if (!owners.is_shared(lid)) continue;
      std::vector<std::string> others;
      for (const PortRef at : owners.of(lid)) {
        if (at != end) others.push_back(end_label(fabric_, at));
      }
      reasons_.push_back(
          {Verdict::broken, "duplicate_lid",
           fmt::format("{}: LID {} also belongs to {}", end_label(fabric_, end), lid.value, checks::some_of(others))});
      break;
    }
  }

  /// What `ib check` would say of the ports on the way.
  void judge_links() {
    keep_only(fabric_, readings::Counters::topic, ports_);
    checks::Findings findings;
    for (const auto check : {checks::check_addresses, checks::check_planes, checks::check_mtus,
                             checks::check_lane_counts, checks::check_modules, checks::check_bit_errors,
                             checks::check_flaps, checks::check_rates, checks::check_counters})
      check(fabric_, {}, findings);
    const model::Planes planes(fabric_);
    const auto is_on_the_way = [&](const std::optional<checks::Place>& place) {
      if (!place) return false;
      const PortRef at{place->node, place->port.value_or(0)};
      const auto is_passed = [&](PortRef each) { return ports_.contains(each); };
      return is_passed(at) || std::ranges::any_of(planes.of(at), is_passed);
    };
    std::set<PortRef> unnamed(trip_.ends.begin(), trip_.ends.end());
    for (const checks::Finding& finding : findings) {
      if (finding.severity == checks::Severity::info || !(is_on_the_way(finding.at) || is_on_the_way(finding.peer)))
        continue;
      const bool is_duplicate = finding.code.starts_with("duplicate");
      for (const auto& place : {finding.at, finding.peer}) {
        if (is_duplicate && place) unnamed.erase({place->node, place->port.value_or(0)});
      }
      reasons_.push_back({is_duplicate ? Verdict::broken : Verdict::degraded, finding.code,
                          label(fabric_, *finding.at) + ": " + finding.message});
    }
    const model::LidOwners owners(fabric_);
    for (const PortRef end : unnamed) judge_address(end, owners);
    if (checks::lacks_sm(fabric_))
      reasons_.push_back(
          {Verdict::degraded, "no_sm", "no master SM answers, so new connections cannot look up their path"});
    note_unknown("counters", [this](PortRef at) { return model::row_at<readings::Counters>(fabric_, at) == nullptr; });
    const model::Coverage errors(fabric_, readings::BitErrors::topic);
    const model::Coverage modules(fabric_, readings::Module::topic);
    note_unknown("bit errors or modules", [&](PortRef at) {
      return errors.status_of(at) == model::Status::unanswered || modules.status_of(at) == model::Status::unanswered;
    });
  }

  void note_unknown(std::string_view what, const std::function<bool(PortRef)>& is_unknown) {
    std::vector<std::string> labels;
    for (const PortRef at : ports_) {
      if (at.port != 0 && is_unknown(at)) labels.push_back(fabric_.label(at));
    }
    std::ranges::sort(labels);
    if (!labels.empty())
      reasons_.push_back(
          {Verdict::unknown, "incomplete", fmt::format("the {} are unknown at {}", what, checks::some_of(labels))});
  }

  std::optional<model::Link> narrowest_link() const {
    std::optional<model::Link> narrowest;
    for (const Path& path : paths_) {
      for (const model::Link& link : links_of(fabric_, path)) {
        const auto here = data_gbps(rate_of(fabric_, link));
        if (!here) return std::nullopt;
        if (!narrowest || here < data_gbps(rate_of(fabric_, *narrowest))) narrowest = link;
      }
    }
    return narrowest;
  }

  std::optional<unsigned> mtu() const {
    std::optional<unsigned> least;
    for (const PortRef at : ports_) {
      const auto& info = fabric_.port(at).info;
      if (!info) return std::nullopt;
      const auto bytes =
          wire::mtu_bytes((at.port == 0 ? wire::port_info::mtu_cap : wire::port_info::neighbor_mtu).get(*info));
      if (!bytes) return std::nullopt;
      least = std::min(least.value_or(*bytes), *bytes);
    }
    return least;
  }

  Fabric& fabric_;
  RoundTrip trip_;
  std::vector<Path> paths_;
  std::set<PortRef> ports_;
  std::optional<routing::SwitchGraph> graph_;  ///< under adaptive routing
  std::uint64_t adaptive_paths_ = 0;
  Value there_;
  Value back_;
  Value partitions_;
  std::vector<Reason> reasons_;
};

}  // namespace

Diagnosis diagnose_path(Fabric& fabric, PortRef from, PortRef to, const std::optional<LiveFabric>& live) {
  return PathDiagnosis(fabric, from, to, live).result();
}

}  // namespace ibsh::diagnosis
