#include "diagnosis/path_filters.h"

#include <bitset>

#include "checks/lanes.h"
#include "collect/settings.h"
#include "routing/ends.h"
#include "wire/p_key.h"

namespace ibsh::diagnosis {
namespace {

using model::Fabric;
using model::PortRef;
using routing::Path;
using Levels = std::bitset<wire::service_levels>;

/// The switch ports that check the P_Key of a packet on these paths.
std::set<PortRef> filters_on(const Fabric& fabric, std::span<const Path> paths) {
  std::set<PortRef> filters;
  const auto add = [&](PortRef at, const auto& enforcement) {
    const auto& info = fabric.port(at).info;
    if (fabric.nodes[at.node].is_switch() && info && enforcement.get(*info) != 0) filters.insert(at);
  };
  for (const Path& path : paths) {
    for (const model::Link& link : links_of(fabric, path)) {
      add(link.a, wire::port_info::partition_enforcement_outbound);
      add(link.b, wire::port_info::partition_enforcement_inbound);
    }
  }
  return filters;
}

std::set<PortRef> all_filters(const Fabric& fabric, const RoundTrip& trip) {
  std::set<PortRef> filters = filters_on(fabric, trip.to_base_lids);
  filters.merge(filters_on(fabric, trip.alternatives));
  return filters;
}

struct Partitions {
  std::set<unsigned> usable;
  std::string obstacle = "they have no partition in common";
};

Partitions partitions_past(const Fabric& fabric, const RoundTrip& trip, const std::set<PortRef>& filters) {
  Partitions result;
  for (const std::uint16_t key : *fabric.port(trip.ends[0]).p_keys) {
    const unsigned partition = wire::partition_of(key);
    const auto is_in_it = [&](std::uint16_t other) { return wire::share_partition(key, other); };
    const auto filter = std::ranges::find_if(filters, [&](PortRef at) {
      return fabric.port(at).p_keys && std::ranges::none_of(*fabric.port(at).p_keys, is_in_it);
    });
    for (const std::uint16_t other : *fabric.port(trip.ends[1]).p_keys) {
      if (!is_in_it(other)) continue;
      if (!wire::can_talk(key, other)) {
        result.obstacle = fmt::format(
            "both are limited members of partition {:#06x}, and those cannot talk to each other", partition);
      } else if (filter != filters.end()) {
        result.obstacle = fmt::format("{} filters out their partition {:#06x}", fabric.label(*filter), partition);
      } else {
        result.usable.insert(partition);
      }
    }
  }
  return result;
}

/// Where a packet that arrives is given its VL.
std::vector<collect::Turn> turns_on(const Fabric& fabric, const Path& path) {
  std::vector<collect::Turn> turns;
  if (path.fate != routing::Fate::delivered) return turns;
  if (!links_of(fabric, path).empty()) turns.push_back({path.from, 0});
  for (const routing::Hop& hop : path.hops) turns.push_back({{hop.node, hop.out_port.value_or(0)}, hop.in_port});
  std::erase_if(turns, [&](const collect::Turn& turn) { return !collect::has_sl2vl(fabric, turn.out); });
  return turns;
}

/// The SLs that are mapped to VL 15, or to another that the link does not run; none if the table is unknown.
std::optional<Levels> dropped_at(const Fabric& fabric, const collect::Turn& turn) {
  const model::Port& port = fabric.port(turn.out);
  if (!port.qos) return std::nullopt;
  const auto map = std::ranges::find_if(
      port.qos->sl2vl, [&](const model::SlMap& each) { return std::ranges::count(each.in_ports, turn.in) > 0; });
  if (map == port.qos->sl2vl.end()) return std::nullopt;
  const unsigned lanes = wire::operational_vls(*port.info).value_or(wire::highest_vl);
  Levels dropped;
  for (unsigned sl = 0; sl < wire::service_levels; ++sl) dropped[sl] = wire::vl_of_sl(sl).get(map->vls) >= lanes;
  return dropped;
}

/// Adds the turns whose tables are unknown to `unread`.
std::optional<Reason> drops_on(const Fabric& fabric, const Path& path, Verdict at_worst,
                               std::set<collect::Turn>& unread) {
  std::vector<std::pair<PortRef, Levels>> drops;
  Levels lost;
  for (const collect::Turn& turn : turns_on(fabric, path)) {
    const auto dropped = dropped_at(fabric, turn);
    if (!dropped) unread.insert(turn);
    if (!dropped || dropped->none()) continue;
    if (dropped->all()) drops.clear();
    drops.emplace_back(turn.out, *dropped);
    lost |= *dropped;
    if (dropped->all()) break;
  }
  if (!lost[0]) return std::nullopt;
  std::vector<std::string> places;
  for (const auto& [at, dropped] : drops) {
    if (lost.all() || dropped[0]) places.push_back(fabric.label(at));
  }
  return Reason{lost.all() ? at_worst : Verdict::degraded, "sl_dropped",
                fmt::format("from {}, SL2VL drops {} at {}", routing::end_label(fabric, path.from),
                            lost.all() ? "every SL" : "SL 0", checks::some_of(places))};
}

}  // namespace

std::string to_string(Verdict verdict) {
  constexpr std::array names{"broken", "unknown", "degraded", "ok"};
  return names[static_cast<std::size_t>(verdict)];
}

void read_filters(const LiveFabric& live, Fabric& fabric, const RoundTrip& trip) {
  std::vector<PortRef> ports(trip.ends.begin(), trip.ends.end());
  std::ranges::copy(all_filters(fabric, trip), std::back_inserter(ports));
  collect::read_p_keys_at(live.engine, live.settings, fabric, ports);
  std::vector<collect::Turn> turns;
  for (const auto* paths : {&trip.to_base_lids, &trip.alternatives}) {
    for (const Path& path : *paths) std::ranges::copy(turns_on(fabric, path), std::back_inserter(turns));
  }
  collect::read_sl2vl_at(live.engine, live.settings, fabric, turns);
}

Value judge_partitions(const Fabric& fabric, const RoundTrip& trip, std::vector<Reason>& reasons) {
  if (!fabric.port(trip.ends[0]).p_keys || !fabric.port(trip.ends[1]).p_keys) {
    reasons.push_back({Verdict::unknown, "incomplete", "their partitions are unknown"});
    return {};
  }
  const std::set<PortRef> filters = all_filters(fabric, trip);
  std::vector<std::string> unread;
  for (const PortRef at : filters) {
    if (!fabric.port(at).p_keys && routing::passage_at(fabric, at) == routing::Passage::open)
      unread.push_back(fabric.label(at));
  }
  if (!unread.empty())
    reasons.push_back({Verdict::unknown, "incomplete", "the P_Key filter is unknown at " + checks::some_of(unread)});
  const Partitions base = partitions_past(fabric, trip, filters_on(fabric, trip.to_base_lids));
  if (base.usable.empty()) {
    reasons.push_back({Verdict::broken, "pkey", base.obstacle});
  } else if (const Partitions all = partitions_past(fabric, trip, filters); all.usable.empty()) {
    reasons.push_back({Verdict::degraded, "pkey", "on another of their paths, " + all.obstacle});
  }
  List names;
  for (const unsigned partition : base.usable) names.emplace_back(fmt::format("{:#06x}", partition));
  return names;
}

void judge_service_levels(const Fabric& fabric, const RoundTrip& trip, bool is_live, std::vector<Reason>& reasons) {
  std::set<collect::Turn> unread;
  for (const auto& [paths, at_worst] :
       {std::pair(&trip.to_base_lids, Verdict::broken), {&trip.alternatives, Verdict::degraded}}) {
    for (const Path& path : *paths) {
      const auto reason = drops_on(fabric, path, at_worst, unread);
      if (reason && std::ranges::count(reasons, reason->message, &Reason::message) == 0) reasons.push_back(*reason);
    }
  }
  if (unread.empty()) return;
  if (!is_live && !fabric.topics.contains(model::Topic::qos)) {
    reasons.push_back({Verdict::ok, "not_weighed", "SL2VL was not weighed: only a snapshot taken with -qos has it"});
    return;
  }
  for (const collect::Turn& turn : unread) {
    // No snapshot has the table for what a switch itself sends.
    const bool is_never_saved = !is_live && turn.in == 0 && fabric.nodes[turn.out.node].is_switch();
    reasons.push_back(
        is_never_saved
            ? Reason{Verdict::ok, "not_weighed", "SL2VL from port 0 was not weighed at " + fabric.label(turn.out)}
            : Reason{Verdict::unknown, "incomplete", "SL2VL is unknown at " + fabric.label(turn.out)});
  }
}

}  // namespace ibsh::diagnosis
